// Chooses how far to go along Newton's direction, from the energy at four lengths.

const vec4 TRIAL_LENGTHS = vec4(1, 0.5, 0.25, 0.125);

// The sums of `trial_vertices.comp`.
struct VertexSums {
    float descent;
    float curvature;
    float squared_step;
    float squared_scale;
};

float step_length(VertexSums sums, vec4 elastic_remainders) {
    vec4 remainders = elastic_remainders + 0.5 * sums.curvature * TRIAL_LENGTHS * TRIAL_LENGTHS;
    vec4 rises = remainders - sums.descent * TRIAL_LENGTHS;
    float best = 0, lowest = 0;
    for (int trial = 0; trial < 4; trial++) {
        if (rises[trial] < lowest) best = TRIAL_LENGTHS[trial], lowest = rises[trial];
    }
    if (best > 0 || !(remainders.w > 0)) return best;

    // Even the shortest goes uphill, so take the bottom of the parabola through it.
    return max(sums.descent, 0) * TRIAL_LENGTHS.w * TRIAL_LENGTHS.w / (2 * remainders.w);
}
