// What counts as an impact.

// A round body that rolls sets its vertices down at less than this share of its speed.
const float ROLLING = 0.3;

// A slower one would rebound for less than three frames, or with no gravity by little of the body's
// `thickness`. It is left to come to a stop.
float least_impact_speed(vec3 gravity, float frame_time, float thickness) {
    return max(1.5 * length(gravity) * frame_time, 0.01 * thickness / frame_time);
}
