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

// What a body that trades forces with those of BDF2 must know of its last step, to keep their momentum.
struct Slopes {
    vec4 acceleration;
    // The mean velocity less the last, as BDF2 would have it.
    vec3 lag;
};

// The slopes after a step that has solved for this `acceleration`, as `move_bdf.comp` would leave them.
Slopes next_slopes(Slopes last, vec3 acceleration, Order order, float h, bool is_rough) {
    float weight = past_weight(order, h);
    if (weight == 0) return Slopes(vec4(acceleration, 0), acceleration * (-h / 2));
    vec3 lag = weight * (last.lag - h * acceleration), kept = is_rough ? last.lag * (h / order.last_step) : lag;
    return Slopes(vec4(acceleration + (lag - kept) / h, 0), kept);
}

#endif
