// One invocation replaces an estimate of the error by the residual's share of the right-hand side.
#version 450
#include <passflow/each.glsl>
#include <passflow/float.glsl>

// Their squared norms.
readonly buffer Residual { float residual; };
readonly buffer Rhs { float rhs; };
buffer Error { float error; };

void each(uint) {
    if (is_finite(error)) error = residual == 0 ? 0 : sqrt(residual / rhs);
}
