// One invocation finds the neighbour that a particle of a mixture would most gain by changing places with: a heavier
// one above it, or a lighter one below. Packed particles jam, and would leave an emulsion for ever.
#version 450
#include <passflow/sph.glsl>
#include "../liquid/phases.glsl"
#include "../liquid/slip.glsl"
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Pressures { float pressures[]; };
// The other's index plus one, or zero.
buffer Choices { uint choices[]; };
// Kinematic, in m²/s.
layout(push_constant) uniform Constants { float viscosity; };

// In spacings: how far apart the two may be, and how far one must be above the other.
const float FURTHEST = 1.5, LEAST_RISE = 0.3;

uint own, choice = 0;
float most = LEAST_RISE;

// From 0 to 1, and the same for both in one substep.
float chance(uint one, uint other) {
    uint bits = (one + other) * 2654435761u ^ (one ^ other) * 2246822519u ^ floatBitsToUint(clock.time) * 3266489917u;
    bits = (bits ^ bits >> 15) * 2246822519u;
    return (bits ^ bits >> 13) / 4294967296.0;
}

void meet(Neighbour other) {
    uint index = grid_points[other.place].index;
    // Liquid with no pressure is falling, and has no buoyancy.
    if (other.is_solid || other.mirror != vec3(1) || other.distance > FURTHEST || pressures[own] + pressures[index] <= 0) return;
    float gravity = length(clock.gravity), contrast = 1 - phases[index].x / phases[own].x;
    float rise = -sign(contrast) * dot(other.offset, clock.gravity) / max(gravity, 1e-20);
    vec2 sum = phases[own] + phases[index];
    float speed = slip_speed(2 * abs(phases[own].x - phases[index].x) / sum.x * gravity, space.spacing, viscosity * sum.y / 2);
    if (rise > most && chance(own, index) * space.spacing < speed * clock.step / 4) most = rise, choice = index + 1;
}

void each_particle(uint index, uint place) {
    own = index;
    meet_neighbours(index, place);
    choices[index] = choice;
}
