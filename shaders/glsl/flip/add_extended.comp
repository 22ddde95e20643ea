// One invocation adds a change that has been extended to a slot's faces. Those that it has reached are known.
#version 450
#include <passflow/each_slot.glsl>

readonly buffer Changes { vec4 changes[]; };
buffer Velocities { vec4 velocities[]; };

void each(ivec3, uint slot) {
    velocities[slot] = vec4(velocities[slot].xyz, 0) + changes[slot];
}
