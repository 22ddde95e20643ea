// One invocation makes a body's load the body alone.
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
// The greatest height that is swept, and whether that is over a `stride`.
buffer Depth { uint depth; };
buffer IsDeep { uint is_deep; };
layout(push_constant) uniform Constants { uint only_columns; uint stride; };

#include "supports.glsl"

void each(uint body) {
    bool is_swept = heights[body] > 0 && structures[roots[body]].has_cycles == 0 && (only_columns == 0 || is_in_column(body));
    loads[body] = Load(inertia_of(bodies[body]), uint(is_swept), 0, 0);
    if (!is_swept) return;
    atomicMax(depth, heights[body]);
    if (heights[body] > stride) atomicOr(is_deep, 1);
}
