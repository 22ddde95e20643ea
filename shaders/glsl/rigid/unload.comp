// One invocation makes a body's load the body alone. One with no mass is left out of the sweep.
#version 450
#include <passflow/each.glsl>
#include "load.glsl"
#include "manifold.glsl"

readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
writeonly buffer Loads { Load loads[]; };
layout(push_constant) uniform Constants { uint only_columns; };

#include "supports.glsl"

// Whether it has one support, and nothing else pushes on it but what it carries.
bool is_in_column(uint body) {
    bool is_free = count_supports(body) == 1;
    for (uint at = starts[body], end = starts[body + 1]; at < end && is_free; at++) {
        Entry entry = entries[at];
        if (is_held_by(body, entry) || is_held_by(entry.partner, Entry(body, entry.manifold))) continue;
        for (uint i = 0; i < 4; i++) is_free = is_free && manifolds[entry.manifold].points[i].impulse == vec3(0);
    }
    return is_free;
}

void each(uint body) {
    Load load = load_of(bodies[body]);
    if (only_columns != 0 && !is_in_column(body)) load.mass = 0;
    loads[body] = load;
}
