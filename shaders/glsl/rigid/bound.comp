// One invocation bounds all that a leaf's part can reach, whether it moves on, is stopped or is deflected.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "body.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Motions { Motion motions[]; };
writeonly buffer Boxes { mat4 boxes[]; };

#include "parts.glsl"

void each(uint leaf) {
    Part part = part_at(leaf, clock.step);
    mat3 axes = quaternion_to_matrix(part.rotation);
    vec3 extent = mat3(abs(axes[0]), abs(axes[1]), abs(axes[2])) * part.geometry.half_sides + part.geometry.rounding
                + MARGIN / 2 * part.geometry.thickness + part.swing;
    vec3 centre = bodies[part.body].position + part.arm;
    vec4 low = vec4(centre + min(part.path, 0) + min(part.deflection, 0) - extent, 0);
    vec4 high = vec4(centre + max(part.path, 0) + max(part.deflection, 0) + extent, 0);
    boxes[leaf] = mat4(low, high, low, high);
}
