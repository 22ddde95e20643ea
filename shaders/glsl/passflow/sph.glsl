// The `main` of a kernel that sums over each SPH particle's neighbours. Bind and run it with
// `Neighbourhood::over_particles`, and define `each_particle` and `meet`.
//
// Lengths are in particle spacings, `space.spacing` m each. A sample is a particle or a solid
// ghost, and its place is where the grid has sorted it: `grid_points[place].index` is its index.
#ifndef PASSFLOW_SPH_GLSL
#define PASSFLOW_SPH_GLSL
#include "../liquid/sides.glsl"
#include "../ops/unroll.glsl"
#include "../sph/kernel.glsl"
#include "../sph/search.glsl"

readonly buffer Lists { uint lists[]; };
// By index. Empty if no solid is thin.
readonly buffer SampleSides { vec4 sample_sides[]; };

struct Neighbour {
    uint place;
    bool is_solid;
    // -1 along each axis in which it is an image in a wall of the domain, and else 1.
    vec3 mirror;
    // From it to the particle.
    vec3 offset;
    float distance;
    float volume;
};

void each_particle(uint index, uint place);
void meet(Neighbour other);

vec3 passflow_meeting_point;
vec4 passflow_side;

// Whether a thin solid stands between the particle and `other`.
bool passflow_is_hidden(Neighbour other) {
    if (passflow_side.xyz == vec3(0)) return false;
    vec3 offset = space.spacing * other.offset;
    if (!other.is_solid && is_in_front(passflow_side, -offset, 0)) return false;
    return !is_in_front(sample_sides[grid_points[other.place].index], other.mirror * offset, 0);
}

void passflow_meet(uint entry, vec4 other) {
    uint place = entry & PLACE_MASK;
    uvec3 walls = walls_of(entry);
    vec3 offset = passflow_meeting_point - image_of(other.xyz, walls);
    Neighbour neighbour = Neighbour(place, entry >= SOLID, mirror_of(walls), offset, length(offset), other.w);
    if (neighbour.distance < SUPPORT && !passflow_is_hidden(neighbour)) meet(neighbour);
}

void passflow_found(uint entry) {
    passflow_meet(entry, samples[entry & PLACE_MASK]);
}

// Calls `meet` for each other sample and image within `SUPPORT` of a particle, in a fixed order.
void meet_neighbours(uint index, uint place) {
    passflow_meeting_point = samples[place].xyz;
    passflow_side = sample_sides.length() > 0 ? sample_sides[index] : vec4(0);
    uint row = index * ROW, count = lists[row];
    if (count < ROW) {
        for (uint at = 1; at <= count; at += PASSFLOW_UNROLL) {
            uint entries[PASSFLOW_UNROLL];
            vec4 others[PASSFLOW_UNROLL];
            [[unroll]] for (uint k = 0; k < PASSFLOW_UNROLL; k++) {
                entries[k] = lists[row + min(at + k, count)], others[k] = samples[entries[k] & PLACE_MASK];
            }
            [[unroll]] for (uint k = 0; k < PASSFLOW_UNROLL; k++) {
                if (at + k <= count) passflow_meet(entries[k], others[k]);
            }
        }
    } else {
        search(place);
    }
}

#endif
