// One invocation makes a body's load the body alone. One with no mass is left out of the sweep.
#version 450
#include <passflow/each.glsl>
#include "load.glsl"
#include "manifold.glsl"
#include "structure.glsl"

readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Roots { uint roots[]; };
readonly buffer Structures { Structure structures[]; };
writeonly buffer Loads { Load loads[]; };
layout(push_constant) uniform Constants { uint only_columns; };

#include "supports.glsl"

void each(uint body) {
    Load load = load_of(bodies[body]);
    if (structures[roots[body]].has_cycles != 0 || only_columns != 0 && !is_in_column(body)) load.mass = 0;
    loads[body] = load;
}
