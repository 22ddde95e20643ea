// One workgroup sums the momentum and the mass of a block of particles, and the impulses that the
// movers which follow them have received.
#version 450
#include "../coupling/account.glsl"
#include "../liquid/phases.glsl"
#include "../ops/reduce.glsl"
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Count { uint count; };
readonly buffer Accounts { Account accounts[]; };
layout(constant_id = 0) const float DENSITY = 0;
// What has acted on the particles in this substep, and is taken back.
layout(constant_id = 1) const float DAMPING = 0;

vec4 term(uint i) {
    if (i < count) return DENSITY * phase_of(i).x * positions[i].w * vec4(velocities[i].xyz * exp(min(DAMPING * clock.kick, 10)), 1);
    return i < positions.length() ? vec4(0) : vec4(accounts[i - positions.length()].received.linear, 0);
}
