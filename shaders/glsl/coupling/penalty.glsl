// The contact of a continuum's particle: a damped spring along the normal, and one across it that slips by Coulomb's
// law, as in Cundall and Strack (1979). It asks only for a change of velocity, so the solver's own strain sees all the motion.
#include <passflow/clock.glsl>
#include "../contact/material.glsl"
#include "touch.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
buffer Touched { uint touched[]; };
buffer Touches { Touch touches[]; };
// The `frequency` is that of a lone particle on the spring, in rad/s.
layout(push_constant) uniform Constants { float radius; float frequency; float friction; float mass; };

const float DAMPING_RATIO = 0.4;
// In radii: how far it looks, and the most depth that adds to the force.
const float REACH = 3, MOST_DEPTH = 3;

uint last_touched, deepest = UNTOUCHED;
Touch last = Touch(vec3(0), 0, vec3(0), 0, vec3(0)), next;
vec3 velocity;
// Sums over what it touches, each by its depth.
vec3 push = vec3(0), carrying = vec3(0);
float grip = 0, depths = 0;

void recall(uint particle) {
    last_touched = touched[particle], velocity = velocities[particle].xyz;
    if (last_touched > UNTOUCHED) last = touches[particle];
    // What it overlaps at the start does not push it.
    if (last_touched == NEW) last.inset = radius;
    next = last, next.gap = radius;
}

// Takes in the obstacle with this `index`, at a `gap` along its `normal`.
void meet(uint index, float gap, vec3 normal, vec3 own_velocity, float own_friction) {
    // Beyond the middle of a thin one, it still belongs on the side that it came from.
    float travel = 2 * distance(velocity, own_velocity) * clock.step + 0.1 * radius;
    bool could_cross = last.gap < 0 || last.gap + abs(gap) < travel;
    if (last_touched == FIRST_TOUCHED + index && could_cross && dot(normal, last.normal) < -0.5) gap = -abs(gap), normal = -normal;
    if (gap < next.gap) deepest = FIRST_TOUCHED + index, next.gap = gap, next.normal = normal;
    // Where two lie on each other, the first bears it.
    float depth = min(radius - last.inset - gap, MOST_DEPTH * radius) - max(dot(push, normal), 0);
    if (depth <= 0) return;
    push += depth * normal, carrying += depth * own_velocity;
    grip += depth * combined_friction(friction, own_friction), depths += depth;
}

// The change of velocity that all those ask for.
vec3 respond() {
    float depth = length(push);
    if (depth == 0) {
        next.stretch = vec3(0);
        return vec3(0);
    }
    vec3 normal = push / depth, relative = velocity - carrying / depths;
    float spring = frequency * frequency * clock.kick, dashpot = 2 * DAMPING_RATIO * frequency * clock.kick, rise = dot(relative, normal);
    float pressing = max(spring * depth - dashpot * rise, 0);
    vec3 slip = relative - rise * normal, stretch = last.stretch + clock.kick * slip;
    stretch -= dot(stretch, normal) * normal;
    vec3 holding = spring * stretch + dashpot * slip;
    float held = min(grip / depth * pressing / max(length(holding), 1e-30), 1);
    next.stretch = held * stretch;
    return pressing * normal - held * holding;
}

void conclude(uint particle, vec3 change) {
    if (deepest != last_touched) touched[particle] = deepest;
    if (deepest == UNTOUCHED) return;
    next.inset = clamp(radius - next.gap, 0, last.inset), next.acceleration = change / clock.kick;
    touches[particle] = next;
}
