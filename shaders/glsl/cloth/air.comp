// One invocation finds the air's force on a vertex, from the triangles around it.
//
// The force is a resistance times the wind less the vertex's velocity. Light cloth reaches the
// wind's speed well within a step, so that velocity is the one at the step's end.
#version 450
#include <passflow/each.glsl>
#include "../linear/block.glsl"
#include "../stepping/clock.glsl"
#include "../stepping/slopes.glsl"
#include "triangle.glsl"

uniform Wind { vec3 wind; };
readonly buffer ClockBlock { Clock clock; };
readonly buffer Starts { uint starts[]; };
readonly buffer Corners { uint corners[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Forces { vec4 forces[]; };
// The forces with the wind's, on a vertex that stays still.
writeonly buffer Blown { vec4 blown[]; };
writeonly buffer Springs { float springs[]; };
layout(push_constant) uniform Constants { float density; float drag; float lift; float gusts; float eddy_size; };

// The drag coefficient of both sides of cloth that lies along the flow.
const float SKIN_FRICTION = 0.03;

// The wind carries along eddies of three sizes, with a root mean square of `gusts` times its speed.
vec3 wind_at(vec3 point) {
    const mat3 ASKEW = mat3(0.72, 0.48, -0.5, -0.64, 0.74, -0.21, 0.27, 0.47, 0.84);
    vec3 phase = (point - wind * (clock.time)) / eddy_size, eddies = vec3(0);
    for (uint octave = 0; octave < 3; octave++) {
        phase = ASKEW * phase * 2.13 + 1.7;
        eddies += sin(phase.yzx);
    }
    return wind + eddies * (gusts * length(wind) / sqrt(4.5));
}

void each(uint vertex) {
    vec3 air = wind_at(positions[vertex].xyz);
    mat3 resistance = mat3(0);
    // What would make the resistance indefinite.
    vec3 thrust = vec3(0);
    for (uint at = starts[vertex], end = starts[vertex + 1]; at < end; at++) {
        Triangle triangle = triangles[corners[at] / 3];
        uvec3 around = triangle.corners;
        vec3 flow = air - (velocities[around.x] + velocities[around.y] + velocities[around.z]).xyz / 3;
        mat2x3 sides = SIDES(triangle, positions);
        vec3 area = cross(sides[0], sides[1]) / 6, normal = area / max(length(area), 1e-30);
        float facing = abs(dot(flow, normal)), speed = length(flow);
        // Drag on the area that faces the flow, and lift across it: a push along the normal, less
        // that push's part along the flow.
        float scale = 0.5 * density * length(area);
        float along_flow = scale * (facing * (drag - lift * facing / max(speed, 1e-20)) + SKIN_FRICTION * speed);
        resistance += outerProduct(normal, normal) * (scale * lift * speed) + mat3(max(along_flow, 0));
        thrust += flow * min(along_flow, 0);
    }
    Start start = start_of(vertex, velocities[vertex].xyz, clock.step);
    blown[vertex] = vec4(forces[vertex].xyz + resistance * (air + start.shift / start.span) + thrust, 0);
    STORE_BLOCK(springs, vertex, resistance / start.span);
}
