// One invocation asks for another round of sweeps for its body's island, if the body has not felt the impulses on it.
#version 450
#define ASKS
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "load.glsl"
#include "manifold.glsl"
#include "rounds.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Motions { Motion motions[]; };
readonly buffer Unhindered { Motion unhindered[]; };
readonly buffer Loads { Load loads[]; };

#include "gather.glsl"

// The speed that they may still give it, as shares of what gravity adds in a step and of its own speed.
const float OF_GRAVITY = 1e-3, OF_SPEED = 1e-3;
// Rounding leaves this share of its load's weight.
const float ROUNDING = 1e-4;

void each(uint body) {
    if (loads[body].is_swept == 0) return;
    Motion unfelt = unfelt_impulse(body, unhindered[body], motions[body]);
    float squared_speed = bodies[body].inverse_mass * dot_of(unfelt, response_to(mobility_of(bodies[body]), unfelt));
    float share = OF_GRAVITY + ROUNDING * mass_of(loads[body].inertia) * bodies[body].inverse_mass;
    float allowed = share * length(clock.gravity) * clock.step + OF_SPEED * length(motions[body].linear);
    if (squared_speed > allowed * allowed) ask_for_round(roots[body], uint(done));
}
