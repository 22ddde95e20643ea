// One workgroup sums, over a block of vertices, each one's vector times its mass, and its mass.
#version 450
#include "../ops/reduce.glsl"

readonly buffer Masses { float masses[]; };
readonly buffer Vectors { vec4 vectors[]; };

vec4 term(uint vertex) {
    return masses[vertex] * vec4(vectors[vertex].xyz, 1);
}
