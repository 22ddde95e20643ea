// One invocation adds a block's correction to its red cells. Black is relaxed next, from those alone.
#version 450
#include "level.glsl"

readonly buffer Coarse { float coarse[]; };
buffer X { vec4 x[]; };

void each(ivec3 block, uint index) {
    x[2 * index] += coarse[coarse_unknown(block)];
}
