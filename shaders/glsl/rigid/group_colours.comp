// One invocation lists a manifold between two bodies under its colour, or among those left without one.
#version 450
#include <passflow/each.glsl>
#include "body.glsl"
#include "copies.glsl"
#include "manifold.glsl"

readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
buffer Sizes { uint sizes[]; };
// An equal stretch for each colour of each partition.
writeonly buffer Members { uint members[]; };
buffer LeftCount { uint left_count; };
writeonly buffer Left { uint left[]; };
// How many of those left each body has.
buffer Crowding { uint crowding[]; };

void each(uint index) {
    uint body = manifolds[index].body, other = manifolds[index].other, colour = manifolds[index].colour;
    if (other >= crowding.length()) return;
    // Articulations relax their own manifolds, against a share of the other side's mass.
    bool has_link = bodies[body].link != 0 || bodies[other].link != 0;
    if (colour != NONE && !has_link) {
        uint list = copy_of(body) % (sizes.length() / COLOURS) * COLOURS + colour;
        members[list * (members.length() / sizes.length()) + atomicAdd(sizes[list], 1)] = index;
        return;
    }
    if (!has_link) left[atomicAdd(left_count, 1)] = index;
    atomicAdd(crowding[body], 1);
    atomicAdd(crowding[other], 1);
}
