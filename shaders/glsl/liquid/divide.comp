// One invocation divides a residual by its diagonal.
#version 450
#include <passflow/each.glsl>

readonly buffer Residual { vec4 residual[]; };
readonly buffer Diagonal { vec4 diagonal[]; };
writeonly buffer Result { vec4 result[]; };

void each(uint i) {
    result[i] = residual[i] / diagonal[i];
}
