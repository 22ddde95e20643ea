// Moves a particle through a substep, along whatever colliders it meets. The kernel includes `solids.glsl`
// first, and defines the next two functions.

// In spacings: too short to reach the middle of a thick collider.
const float THICK_STRIDE = 1;
const float MOST_STRIDES = 512;
// Three walls make a corner.
const int MOST_PUSHES = 3;

// The nearest point that the domain's walls allow. They stop the `velocity`.
vec3 within_domain(vec3 point, inout vec3 velocity);

// The nearest collider when that `share` of the frame has passed. Its distance need be exact only within a clearance.
Nearest obstacle_at(vec3 point, float share);

// All in m. Nothing closes in on the particle by more than `closing`, and it keeps its `clearance`.
struct Sliding { float spacing; float clearance; float closing; bool has_thin; };

// `solid` is the nearest at the start. Returns the end of the `path`.
vec3 slide(Sliding by, Nearest solid, vec3 point, vec3 path, inout vec3 velocity) {
    for (float share = 0; share < 1;) {
        float stride = by.has_thin ? 0.9 * solid.distance : max(solid.distance, THICK_STRIDE * by.spacing);
        float part = min(max(stride / max(by.closing, 1e-30), 1 / MOST_STRIDES), 1 - share), gap = solid.distance;
        share = part == 1 - share ? 1 : share + part;
        vec3 next = within_domain(point + part * path, velocity), carried = solid.velocity;
        for (int push = 0; push <= MOST_PUSHES; push++) {
            solid = obstacle_at(next, mix(clock.start, clock.end, share));
            if (solid.distance > 0.99 * by.clearance || push == MOST_PUSHES) break;
            velocity -= solid.normal * min(dot(velocity - solid.velocity, solid.normal), 0);
            // A longer push could pass through a thin wall behind it.
            float shift = min(by.clearance - solid.distance, solid.distance > 0 ? by.clearance / 2 : 2 * by.spacing);
            next = within_domain(next + shift * solid.normal, velocity);
            if (shift < by.clearance / 4) break;
        }
        if (solid.distance >= min(gap, by.clearance / 2)) {
            point = next;
        } else {
            // It is wedged in a gap that is too narrow for it.
            velocity = carried, solid.distance = gap;
            return within_domain(point + (1 - share + part) * clock.step * carried, velocity);
        }
    }
    return point;
}
