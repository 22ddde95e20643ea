// One workgroup sums a block of the products that an iteration of CG needs. The last one finds the
// step from them, and the error that it will leave.
#version 450
#include <passflow/float.glsl>
#ifdef FINISH
#define CONSTANTS float least_softness;
#endif
#include "../ops/reduce.glsl"
#include "cg.glsl"

#ifdef PARTIALS
readonly buffer X { Total x[]; };

Total term(uint i) {
    return x[i];
}
#else
// As in `cg_step.comp`, before that runs.
readonly buffer Residual { Value residual[]; };
readonly buffer Preconditioned { Value preconditioned[]; };
readonly buffer Product { Value product[]; };
readonly buffer Direction { Value direction[]; };
readonly buffer Image { Value image[]; };

Total term(uint i) {
    Value r = residual[i], z = preconditioned[i], w = product[i], p = direction[i], s = image[i];
    vec4 sums = vec4(dot(r, z), dot(z, w), dot(z, s) + dot(p, w), dot(p, s));
#ifdef BY_RESIDUAL
    return Total(sums, vec4(dot(r, r), dot(r, w), dot(r, s), 0), vec4(dot(w, w), dot(w, s), dot(s, s), 0));
#else
    return sums;
#endif
}
#endif

#ifdef FINISH
buffer State { CgState state; };
writeonly buffer Error { float error; };
layout(constant_id = 7) const bool IS_TRUNCATED = false;
#ifdef SOFTER
readonly buffer SofterThan { float softer_than[]; };
#define LEAST_SOFTNESS max(least_softness, softer_than[0])
#else
#define LEAST_SOFTNESS least_softness
#endif
#ifdef RELAXED
readonly buffer IsRelaxed { uint is_relaxed; };
// Of the tolerance.
const float RELAXATION = 3;
#endif

// The error in the energy norm, relative to the solution. The residual says little about that in a
// stiff system.
float energy_error(float alignment, float curvature) {
    state.direction_norm = alignment + state.beta * state.beta * state.direction_norm;
    state.energy += state.alpha * alignment;
    state.softness = max(state.softness, ratio(state.direction_norm, curvature));
    // r · M⁻¹r / λ bounded the squared error before this step, which shrank it about as the last did.
    float shrinkage = state.iterations == 0 ? 1 : min(state.beta, 1);
    return sqrt(ratio(shrinkage * abs(alignment) * max(state.softness, LEAST_SOFTNESS), state.energy));
}

// The norm of the residual after this step, relative to the right-hand side.
float residual_error(vec3 with_residual, vec3 among_images) {
    float alpha = state.alpha, beta = state.beta, before = with_residual.x;
    if (state.iterations == 0) state.rhs_norm = before;
    float after = dot(with_residual, vec3(1, -2 * alpha, -2 * alpha * beta))
                + alpha * alpha * dot(among_images, vec3(1, 2 * beta, beta * beta));
    // A difference cannot show a drop below the rounding of its terms.
    return sqrt(ratio(max(after, 8 * FLOAT_EPSILON * before), state.rhs_norm));
}

void finish(Total total) {
    vec4 sums = vec4(total);
    float alignment = sums.x, beta = ratio(alignment, state.alignment);
    float curvature = sums.y + beta * (sums.z + beta * sums.w);
    state.alignment = alignment, state.alpha = ratio(alignment, curvature), state.beta = beta;
    if (state.iterations < LANCZOS_STEPS) {
        state.alphas[state.iterations] = state.alpha;
        state.betas[state.iterations] = beta;
    }
#ifdef BY_RESIDUAL
    float estimate = residual_error(total[1].xyz, total[2].xyz);
#else
    float estimate = energy_error(alignment, curvature);
#endif
#ifdef RELAXED
    if (is_relaxed != 0) estimate /= RELAXATION;
#endif
    // Rounding has made the matrix or the preconditioner indefinite. A first direction still leads downhill, one way or the other.
    if (IS_TRUNCATED && min(curvature, alignment) < 0) {
        state.alpha = state.iterations > 0 ? 0 : curvature > 0 ? state.alpha : sign(alignment);
        state.was_truncated = 1, estimate = 0;
    }
    state.iterations += 1;
    bool is_broken = !is_finite(alignment) || !is_finite(curvature) || curvature < 0 && !IS_TRUNCATED;
    error = is_broken ? INFINITY : estimate;
}
#endif
