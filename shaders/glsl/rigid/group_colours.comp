// One invocation lists a pair of bodies under its colour, or among those left without one.
#version 450
#include <passflow/each.glsl>
#include "body.glsl"
#include "copies.glsl"
#include "lists.glsl"

readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Ranks { uint ranks[]; };
buffer Sizes { uint sizes[]; };
// An equal stretch for each colour of each partition. A pair is listed by the rank of its first manifold.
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
    if (!has_link && !starts_pair(body, ranks[index])) return;
    if (colour != NONE && !has_link) {
        uint list = copy_of(body) % (sizes.length() / COLOURS) * COLOURS + colour;
        members[list * (members.length() / sizes.length()) + atomicAdd(sizes[list], 1)] = ranks[index];
        return;
    }
    if (!has_link) left[atomicAdd(left_count, 1)] = ranks[index];
    atomicAdd(crowding[body], 1);
    atomicAdd(crowding[other], 1);
}
