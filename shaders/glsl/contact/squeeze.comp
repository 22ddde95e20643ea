// One workgroup sums, over a block of vertices, the colliders' forces and their sizes.
#version 450
#include "../ops/reduce.glsl"

readonly buffer Reactions { vec4 reactions[]; };

vec4 term(uint i) {
    return vec4(reactions[i].xyz, length(reactions[i].xyz));
}
