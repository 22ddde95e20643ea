// One invocation gives a manifold its place in its bodies' sorted lists, so that sums over them repeat.
#version 450
#include <passflow/each.glsl>
#include "manifold.glsl"

readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Starts { uint starts[]; };
readonly buffer Partners { uint partners[]; };
writeonly buffer Entries { Entry entries[]; };

void enter(uint body, Entry entry) {
    uint place = starts[body];
    for (uint at = place, end = starts[body + 1]; at < end; at++) place += uint(partners[at] < entry.partner);
    entries[place] = entry;
}

void each(uint index) {
    uint body = manifolds[index].body, key = manifolds[index].key;
    enter(body, Entry(key, index));
    if (key < starts.length() - 1) enter(key, Entry(body, index));
}
