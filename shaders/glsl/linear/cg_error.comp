// One invocation estimates the error that an iteration of CG has left, in the energy norm and
// relative to the solution. The residual itself says little about it in a stiff system.
#version 450
#include <passflow/each.glsl>
#include <passflow/float.glsl>
#include "cg.glsl"

readonly buffer Alignment { float alignment; };
readonly buffer Curvature { float curvature; };
buffer State { CgState state; };
writeonly buffer Error { float error; };

void each(uint) {
    float alpha = ratio(alignment, curvature), beta = ratio(alignment, state.alignment);
    if (state.iterations < LANCZOS_STEPS) {
        state.alphas[state.iterations] = alpha;
        state.betas[state.iterations] = beta;
    }
    state.alignment = alignment;
    state.direction_norm = alignment + beta * beta * state.direction_norm;
    state.energy += alpha * alignment;
    state.softness = max(state.softness, ratio(state.direction_norm, curvature));

    // r · M⁻¹r / λ bounded the squared error before this step, which shrank it about as the last did.
    float shrinkage = state.iterations == 0 ? 1 : min(beta, 1);
    float estimate = sqrt(ratio(shrinkage * abs(alignment) * state.softness, state.energy));
    state.iterations += 1;

    bool is_broken = !is_finite(alignment) || !is_finite(curvature) || curvature < 0;
    error = is_broken ? INFINITY : estimate;
}
