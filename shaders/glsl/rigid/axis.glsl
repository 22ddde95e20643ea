// The direction in which two cores are furthest apart, or overlap least.
#include "nearest.glsl"

struct Axis {
    // From the second core to the first.
    vec3 normal;
    float separation;
    bool is_facet;
    vec3 on_first;
    vec3 on_second;
};

// Takes any facet of `own` that parts it from `other` better. `sense` is 1 if `own` is the second.
void try_facets(Convex own, Convex other, float sense, inout Axis best) {
    if (!is_sharp(own)) return;
    // A point of the other core bounds a facet's separation, which spares a hull most of its searches.
    vec3 probe = support(other, -sense * best.normal);
    for (uint index = own.facets.x; index < own.facets.y; index++) {
        Facet facet = facet_of(own, index);
        if (min(height_above(facet, other.centre), height_above(facet, probe)) < best.separation) continue;
        probe = support(other, -facet.normal);
        float separation = height_above(facet, probe);
        if (separation >= best.separation) best = Axis(sense * facet.normal, separation, true, probe, probe);
    }
}

Axis axis_along(Convex first, Convex second, vec3 normal) {
    vec3 on_first = support(first, -normal);
    vec3 on_second = second.kind == HALF_SPACE ? second.centre : support(second, normal);
    return Axis(normal, dot(normal, on_first - on_second), false, on_first, on_second);
}

// The search ends early if they are more than `reach` apart.
Axis best_axis(Convex first, Convex second, float thickness, float reach) {
    vec3 between = first.centre - second.centre;
    vec3 guess = length(between) > 1e-6 * thickness ? normalize(between) : vec3(0, 1, 0);
    Axis best = axis_along(first, second, second.kind >= HALF_SPACE ? second.half_sides : guess);
    best.is_facet = second.kind >= HALF_SPACE;
    bool are_spheres = second.kind == BLOCK && first.half_sides + second.half_sides == vec3(0);
    if (second.kind == HALF_SPACE || are_spheres) return best;

    // A facet's normal is exact and steady, so any other must beat it by this much.
    float preference = is_sharp(first) || is_sharp(second) ? 1e-4 * thickness : 0;
    if (!best.is_facet) best.separation -= preference;
    try_facets(second, first, 1, best);
    try_facets(first, second, -1, best);

    // Pulled just clear along an axis, two cores are nearest along one that is at least as good.
    for (uint round = 0; round < 4 && best.separation <= reach; round++) {
        float pull = max(0.005 * thickness - best.separation, 0);
        Nearest nearest = nearest_points(first, second, best.normal, pull * best.normal, vec3(0));
        best.on_first = nearest.on_first, best.on_second = nearest.on_first + pull * best.normal - nearest.gap;
        if (nearest.gap == vec3(0)) break;
        Axis found = axis_along(first, second, normalize(nearest.gap));
        if (found.separation <= best.separation + (best.is_facet ? preference : 0)) break;
        best.normal = found.normal, best.separation = found.separation, best.is_facet = false;
        if (pull == 0) break;
    }
    return best;
}

// If the first only passes the second along `path`, an axis that stays between them. The best one now
// would deflect a ball that rolls over a seam, or flies by an edge.
Axis axis_in_passing(Convex first, Convex second, Axis axis, vec3 path, float thickness) {
    float rounding = first.rounding + second.rounding, tolerance = 1e-3 * thickness;
    bool is_due = axis.separation > 0 && axis.separation + dot(path, axis.normal) < rounding;
    if (!is_due || second.kind == HALF_SPACE) return axis;
    Nearest nearest = nearest_points(first, second, axis.normal, vec3(0), path);
    if (length(nearest.gap) < tolerance) return axis;
    Axis found = axis_along(first, second, normalize(nearest.gap));
    // A point that is not under a ball's centre would feel its spin.
    vec3 under_second = found.on_second + found.separation * found.normal;
    if (is_sharp(first)) found.on_first = is_sharp(second) ? nearest.on_first : under_second;
    return found.separation + min(dot(path, found.normal), 0) > rounding - tolerance ? found : axis;
}
