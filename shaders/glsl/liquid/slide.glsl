// Moves a particle through a substep, along whatever colliders it meets. The kernel defines `within_domain`.
#include "solids.glsl"

// In spacings: too short to reach the middle of a thick collider.
const float THICK_STRIDE = 1;
const float MOST_STRIDES = 512;
// Three walls make a corner.
const int MOST_PUSHES = 3;

// The nearest point that the domain's walls allow. They stop the `velocity`.
vec3 within_domain(vec3 point, inout vec3 velocity);

// All in m. Nothing closes in on the particle by more than `closing`, and it keeps its `clearance`.
struct Sliding { float spacing; float clearance; float closing; float reach; uint mask; };

// `solid` is the nearest at the start. Returns the end of the `path`.
vec3 slide(Sliding by, Nearest solid, vec3 point, vec3 path, inout vec3 velocity) {
    for (float share = 0; share < 1;) {
        float stride = (by.mask & THIN_SOLIDS) != 0 ? 0.9 * solid.distance : max(solid.distance, THICK_STRIDE * by.spacing);
        float part = min(max(stride / max(by.closing, 1e-30), 1 / MOST_STRIDES), 1 - share), gap = solid.distance;
        share = part == 1 - share ? 1 : share + part;
        vec3 next = within_domain(point + part * path, velocity), carried = solid.velocity;
        for (int push = 0; push <= MOST_PUSHES; push++) {
            solid = nearest_solid(next, by.reach, mix(clock.start, clock.end, share), by.mask);
            if (solid.distance > 0.99 * by.clearance || push == MOST_PUSHES) break;
            velocity -= solid.normal * min(dot(velocity - solid.velocity, solid.normal), 0);
            // A longer push could pass through a thin wall behind it.
            next = within_domain(next + solid.normal * min(by.clearance - solid.distance, solid.distance > 0 ? by.clearance / 2 : 2 * by.spacing), velocity);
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
