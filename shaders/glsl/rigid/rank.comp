// One invocation gives a manifold its place in its bodies' sorted lists, so that sums over them repeat.
#version 450
#include <passflow/each.glsl>
#include "manifold.glsl"

readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Starts { uint starts[]; };
readonly buffer Partners { uvec2 partners[]; };
writeonly buffer Entries { Entry entries[]; };
// Each manifold's place in the list of its first body.
writeonly buffer Ranks { uint ranks[]; };

uint enter(uint body, Entry entry) {
    uint place = starts[body], parts = manifolds[entry.manifold].parts;
    for (uint at = place, end = starts[body + 1]; at < end; at++) {
        uvec2 other = partners[at];
        place += uint(other.x < entry.partner || other.x == entry.partner && other.y < parts);
    }
    entries[place] = entry;
    return place;
}

void each(uint index) {
    uint body = manifolds[index].body, key = manifolds[index].key;
    ranks[index] = enter(body, Entry(key, index));
    if (key < starts.length() - 1) enter(key, Entry(body, index));
}
