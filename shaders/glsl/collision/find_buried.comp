// One invocation sees whether a node starts the step inside a box or a closed mesh.
#version 450
#include <passflow/each.glsl>
#include "../contact/colliders.glsl"
#ifdef MESHES
#include "../contact/mesh.glsl"
#endif

readonly buffer Places { vec4 places[]; };
writeonly buffer Buried { uint buried[]; };
// A solid rests on colliders, and rounding must not count as being inside.
layout(push_constant) uniform Constants { float least_depth; };

void each(uint node) {
    bool is_inside = false;
    for (uint index = 0; index < colliders.length(); index++) {
        Collider collider = colliders[index];
        vec3 point = to_local(pose_at(travels[index], clock.start), places[node].xyz);
        if (collider.kind == BOX) is_inside = is_inside || distance_to(collider, point).w < -least_depth;
#ifdef MESHES
        Spot exit = way_out(collider, point);
        is_inside = is_inside || exit.is_found && distance(exit.point, point) >= least_depth;
#endif
    }
    buried[node] = uint(is_inside);
}
