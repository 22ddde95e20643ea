// One invocation gives a vertex's last acceleration the added mass of the next step. BDF2 passes a part of each
// impulse on by that acceleration, so it is the force that must stay the same.
#version 450
#include <passflow/each.glsl>

readonly buffer LastInertias { float last_inertias[]; };
readonly buffer Inertias { float inertias[]; };
// Each vertex has `stride` of these, and its acceleration is the first.
buffer Slopes { vec4 slopes[]; };
layout(push_constant) uniform Constants { uint stride; };

void each(uint vertex) {
    if (inertias[vertex] > 0) slopes[stride * vertex].xyz *= last_inertias[vertex] / inertias[vertex];
}
