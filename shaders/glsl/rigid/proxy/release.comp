// One invocation takes back the force that a body has carried through its own step.
#version 450
#include <passflow/each.glsl>
#include "corners.glsl"

readonly buffer Carried { Motion carried[]; };
buffer Forces { mat4 forces[]; };

void each(uint body) {
    forces[body] -= spread_over(arms[body], carried[body]);
}
