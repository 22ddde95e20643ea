// One invocation bounds the largest eigenvalue of D⁻¹A, by bisection on the tridiagonal Lanczos
// matrix that a few iterations of CG have left.
#version 450
#include <passflow/each.glsl>
#include "cg.glsl"

readonly buffer State { CgState state; };
writeonly buffer TopEigenvalue { float top_eigenvalue; };
// Lanczos approaches the eigenvalue from below, and a smoother diverges if it is too low.
layout(push_constant) uniform Constants { float margin; };

// Whether `shift` minus the Lanczos matrix is positive definite.
bool is_above_spectrum(float shift) {
    float pivot = 1, last_inverse_alpha = 0;
    for (uint k = 0; k < min(state.iterations, LANCZOS_STEPS) && state.alphas[k] > 0; k++) {
        float inverse_alpha = 1 / state.alphas[k], carried = state.betas[k] * last_inverse_alpha;
        pivot = shift - inverse_alpha - carried - carried * last_inverse_alpha / pivot;
        if (pivot <= 0) return false;
        last_inverse_alpha = inverse_alpha;
    }
    return true;
}

void each(uint) {
    // D⁻¹A has a unit diagonal, so the eigenvalue is at least one.
    float low = 1, high = 1024;
    for (uint halving = 0; halving < 14; halving++) {
        float middle = sqrt(low * high);
        if (is_above_spectrum(middle)) high = middle;
        else low = middle;
    }
    top_eigenvalue = margin * high;
}
