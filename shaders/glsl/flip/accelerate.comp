// One invocation adds a substep of gravity to a slot's faces.
#version 450
#include <passflow/each_slot.glsl>
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Before { vec4 before[]; };
writeonly buffer After { vec4 after[]; };

void each(ivec3, uint slot) {
    after[slot] = before[slot] + vec4(clock.kick * clock.gravity, 0);
}
