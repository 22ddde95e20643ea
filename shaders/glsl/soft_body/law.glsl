// The material at one of an element's points.
//
// The centre of a quadratic tet bears the rest of lambda. A model with its own `stiffness` is proportional to its
// moduli. Any other is asked with that rest and without it, so that its other terms count once.
#ifndef LAW_GLSL
#define LAW_GLSL
#include <passflow/material.glsl>
#include "tet.glsl"

// The first of its `terms` counts, less the second.
struct Law { float mu; vec2 lambdas; uint terms; };

Law law_at(uint index) {
    float mu = tets[index].lame_mu, lambda = tets[index].lame_lambda;
#if defined(QUADRATIC) && !defined(MATERIAL_HAS_STIFFNESS)
    if (index % POINTS == CENTRE) {
        float local = tets[index - 1].lame_lambda;
        return Law(tets[index - 1].lame_mu, vec2(local + lambda, local), lambda > 0 ? 2 : 0);
    }
#endif
    return Law(mu, vec2(lambda), 1);
}

// Adds what an `expression` gives for the material `m` to a `sum`.
#define ADD_TERMS(sum, law, expression) for (uint term = 0; term < law.terms; term++) { \
    Material m = material_of(law.mu, law.lambdas[term]); \
    sum += (term == 0 ? 1.0 : -1.0) * (expression); \
}

mat3 stress_under(Law law, mat3 f) {
    mat3 sum = mat3(0);
    ADD_TERMS(sum, law, stress_of(f, m))
    return sum;
}

float slope_under(Law law, mat3 f, mat3 excess, mat3 along) {
    float sum = 0;
    ADD_TERMS(sum, law, passflow_slope(f, excess, along, m))
    return sum;
}

// The rise in energy from `f` to f + s · `change`, less its linear part, for four values of s. Subtracting two
// energies would lose it to rounding, so this integrates the slope, by Simpson's rule.
vec4 remainders_under(Law law, mat3 f, mat3 change, vec4 s) {
#ifdef MATERIAL_HAS_STIFFNESS
    return energy_remainders(f, change, s, material_of(law.mu, law.lambdas.x));
#else
    vec4 sums = vec4(0);
    float first = 0;
    for (uint point = 0; point <= 8; point++) {
        vec4 trial = vec4(equal(uvec4(point + 1) / 2, uvec4(1, 2, 3, 4)));
        bool is_middle = point % 2 == 1;
        mat3 there = f + (is_middle ? 0.5 : 1) * dot(s, trial) * change;
        float slope = slope_under(law, there, passflow_excess(there), change);
        first = point == 0 ? slope : first;
        sums += mix(vec4(0), vec4((is_middle ? 4 : 1) * (slope - first)), bvec4(trial));
    }
    return sums * s / 6;
#endif
}

#endif
