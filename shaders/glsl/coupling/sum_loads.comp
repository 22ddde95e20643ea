// One workgroup sums the forces on a block of rigid bodies.
#version 450
#include "../ops/reduce.glsl"

readonly buffer Loads { vec4 loads[][2]; };
layout(constant_id = 0) const uint FIRST = 0;

vec4 term(uint i) {
    return loads[FIRST + i][0];
}
