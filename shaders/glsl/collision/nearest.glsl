// The point nearest the origin on a shape: a corner and two sides, which span a triangle or, for two
// edges, a parallelogram.

float squared_length(vec3 v) {
    return dot(v, v);
}

// Places have their squared distance in `z`.
vec3 nearer_on_side(mat3 shape, vec2 from, vec2 along, vec3 best) {
    vec3 start = shape * vec3(1, from), side = shape * vec3(0, along);
    float share = clamp(-dot(start, side) / max(squared_length(side), 1e-30), 0, 1);
    float squared = squared_length(start + share * side);
    return squared < best.z ? vec3(from + share * along, squared) : best;
}

vec2 nearest_place(mat3 shape, bool is_edges) {
    vec3 best = nearer_on_side(shape, vec2(0), vec2(1, 0), vec3(0, 0, 1e30));
    best = nearer_on_side(shape, vec2(0), vec2(0, 1), best);
    best = nearer_on_side(shape, vec2(1, 0), vec2(is_edges ? 0 : -1, 1), best);
    best = nearer_on_side(shape, vec2(0, 1), vec2(is_edges ? 1 : 0, 0), best);
    // For parallel edges this is noise, and then no nearer than a side.
    vec3 normal = cross(shape[1], shape[2]);
    float area = max(length(normal), 1e-30);
    vec2 at = normal / area * mat2x3(cross(shape[2], shape[0]), cross(shape[0], shape[1])) / area;
    bool is_inside = min(at.x, at.y) > 0 && (is_edges ? max(at.x, at.y) : at.x + at.y) < 1;
    return is_inside && squared_length(shape * vec3(1, at)) < best.z ? at : best.xy;
}
