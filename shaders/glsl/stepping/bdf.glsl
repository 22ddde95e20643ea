// The backward differentiation formulas, as `bdf.rs` describes them.
#ifndef BDF_GLSL
#define BDF_GLSL

struct Order {
    // The length of the last step, or zero if there has been none.
    float last_step;
    // The size of the recent steps' changes in velocity, which a jump in those is measured against.
    float scale;
    // The steps that are still to be implicit Euler's.
    uint euler_steps;
};

// Extrapolating much further than the last step went would blow up what that only just resolved.
const float MOST_GROWTH = 1.5;

// The weight of the last step's slopes in one of length `h`: a third if the two are equal, or zero for
// implicit Euler.
float past_weight(Order order, float h) {
    return order.euler_steps > 0 || h > MOST_GROWTH * order.last_step ? 0 : h / (order.last_step + 2 * h);
}

// A displacement starts from the position as it is stored, and so holds what rounding left out of that.
vec3 mean_velocity(Order order, vec3 displacement, vec3 rounding, float h) {
    return (order.last_step > 0 ? displacement - rounding : displacement) / h;
}

// At the end of a step whose mean velocity is `mean`.
vec3 end_velocity(vec3 mean, vec3 last_mean, float weight) {
    return mean + (mean - last_mean) * (weight / (1 - weight));
}

#endif
