// One invocation adds an exchange's share of a force or a torque to its mean over the frame.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Pushes { vec4 pushes[]; };
buffer Loads { vec4 loads[]; };

void each(uint i) {
    loads[i].xyz += (clock.end - clock.start) * pushes[i].xyz;
}
