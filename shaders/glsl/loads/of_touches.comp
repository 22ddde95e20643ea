// One invocation adds the force of a continuum's particle to the collider that it touches.
#version 450
#include <passflow/each.glsl>
#include "../coupling/touch.glsl"
#include "../stepping/travel.glsl"
#include "wrenches.glsl"

readonly buffer Travels { Travel travels[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Touched { uint touched[]; };
readonly buffer Touches { Touch touches[]; };
layout(push_constant) uniform Constants { float density; };

void each(uint particle) {
    uint index = touched[particle] - FIRST_TOUCHED;
    if (index < travels.length()) {
        LOAD_COLLIDER(index, positions[particle].xyz, -density * positions[particle].w * touches[particle].acceleration);
    }
}
