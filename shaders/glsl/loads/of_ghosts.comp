// One invocation gives the colliders a particle's pressure on their ghosts, in a frame's last substep.
#version 450
#include <passflow/sph.glsl>
#include "../sph/ghost.glsl"
#include "../stepping/clock.glsl"
#include "../stepping/travel.glsl"
#include "wrenches.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Travels { Travel travels[]; };
readonly buffer Ghosts { Ghost ghosts[]; };
readonly buffer Loads { float loads[]; };
layout(push_constant) uniform Constants { float rest_density; };

float push;

// An image stands for the push of the particle's own image on the ghost.
void meet(Neighbour other) {
    if (!other.is_solid) return;
    uint collider = ghosts[grid_points[other.place].index - space.capacity].collider;
    vec3 force = push * other.volume * kernel_slope(other.distance) * other.mirror * other.offset;
    LOAD_COLLIDER(collider, space.origin + space.spacing * samples[other.place].xyz, force);
}

void each_particle(uint index, uint place) {
    push = 2 * loads[place] * rest_density * samples[place].w * space.spacing * space.spacing;
    if (ends_frame(clock) && push != 0) meet_neighbours(index, place);
}
