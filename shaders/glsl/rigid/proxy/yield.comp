// One invocation turns the shifts of a body's corners in a short step into a rigid one. The body has
// already moved as if those of the last step came again, so that much is taken off.
#version 450
#include <passflow/each.glsl>
#include "corners.glsl"

buffer Shifts { mat4 shifts[]; };
// Summed over the short steps of the last step, and of this one.
readonly buffer Before { mat4 before[]; };
buffer Shifted { mat4 shifted[]; };
layout(push_constant) uniform Constants { float substeps; };

void each(uint body) {
    mat4 rigid = moves_of(arms[body], fitted_to(arms[body], shifts[body]));
    shifted[body] += rigid, shifts[body] = rigid - before[body] / substeps;
}
