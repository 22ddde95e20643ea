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
// The share of its load that resists them. All of it would hide a load that is about to slip, and with none the rounding of a tall one would count.
const float OF_LOAD = 0.03;

void each(uint body) {
    if (loads[body].is_swept == 0) return;
    Spatial own = inertia_of(bodies[body]), inertia = sum_of(own, scaled(loads[body].inertia, OF_LOAD));
    Motion error = solve(factorise(inertia), unfelt_impulse(body, unhindered[body], motions[body]));
    float squared_speed = bodies[body].inverse_mass * dot_of(error, times(own, error));
    float allowed = OF_GRAVITY * length(clock.gravity) * clock.step + OF_SPEED * length(motions[body].linear);
    if (squared_speed > allowed * allowed) ask_for_round(roots[body], uint(done));
}
