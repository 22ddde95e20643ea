// One invocation bounds a triangle at both ends of its path, if it may meet the particles.
#version 450
#include <passflow/each.glsl>
#include <passflow/float.glsl>
#include "mesh.glsl"

readonly buffer Movers { Mover movers[]; };
// Each is a `SweptBox`.
writeonly buffer Boxes { mat4 boxes[]; };
// The bits of the furthest that any of those moves, and of its top speed.
buffer Travel { uint travel; };
buffer Speed { uint speed; };

// In spacings: as far as any solver looks.
const float MARGIN = 8;

mat2x4 box_around(mat3 corners) {
    return mat2x4(vec4(min(corners[0], min(corners[1], corners[2])), 0), vec4(max(corners[0], max(corners[1], corners[2])), 0));
}

void each(uint i) {
    mat3 from = corners_of(i, 0), to = corners_of(i, 1);
    mat2x4 start = box_around(from), end = box_around(to);
    vec3 beyond = max(min(start[0], end[0]).xyz - surface_scale.high, surface_scale.low - max(start[1], end[1]).xyz);
    if (!is_finite(dot(to * vec3(1), vec3(1))) || any(greaterThan(beyond, vec3(MARGIN * surface_scale.spacing)))) {
        boxes[i] = mat4(vec4(1e30), vec4(-1e30), vec4(1e30), vec4(-1e30));
        return;
    }
    boxes[i] = mat4(start[0], start[1], end[0], end[1]);
    vec2 most = vec2(0);
    for (int k = 0; k < 3; k++) {
        MoverVertex vertex = surface_vertices[surface_triangles[i].corners[k]];
        vec3 velocity = velocity_at(movers[vertex.mover].motion, from[k] - movers[vertex.mover].body.position);
        most = max(most, vec2(distance(from[k], to[k]), length(velocity + vertex.stray)));
    }
    atomicMax(travel, floatBitsToUint(most.x)), atomicMax(speed, floatBitsToUint(most.y));
}
