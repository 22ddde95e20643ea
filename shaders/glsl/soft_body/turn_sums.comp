// One workgroup sums the `moments` of Newton's direction over a block of vertices.
#version 450
#include "../ops/reduce.glsl"
#include "turn.glsl"

readonly buffer Masses { float masses[]; };

mat4 term(uint vertex) {
    return masses[vertex] * moments(place_of(vertex), direction[vertex].xyz);
}
