// The nearest points of two cores that are apart, by the method of Gilbert, Johnson and Keerthi.

struct Nearest {
    vec3 on_first;
    // From the second core to there.
    vec3 gap;
};

// The first core is moved by `shift`, which must part them along `axis`, and swept along `path`.
// `on_first` is not moved.
Nearest nearest_points(Convex first, Convex second, vec3 axis, vec3 shift, vec3 path) {
    // Three points of the cores' difference, perhaps repeated, and the first core's part in each.
    mat3 simplex, parts;
    Nearest best = Nearest(vec3(0), axis);
    for (uint round = 0; round < 20; round++) {
        vec3 part = support(first, -best.gap), point = part + shift - support(second, best.gap);
        if (dot(path, best.gap) < 0) point += path;
        if (round == 0) {
            simplex = mat3(point, point, point), parts = mat3(part, part, part), best = Nearest(part, point);
            continue;
        }
        float before = dot(best.gap, best.gap), least = before;
        if (dot(best.gap, point) > (1 - 1e-5) * before) break;

        // The nearest feature holds the new point, so only those that do are tried.
        mat3 old = simplex, old_parts = parts;
        for (uint i = 0; i < 3; i++) {
            uint j = (i + 1) % 3;
            vec3 u = old[i] - point, v = old[j] - point, normal = cross(u, v);
            float length2 = max(dot(u, u), 1e-30), area2 = dot(normal, normal);
            vec2 shares = vec2(dot(cross(v, point), normal), dot(cross(point, u), normal)) / max(area2, 1e-37);
            // Cross products keep a short gap square to a long feature, which a blend would not.
            vec3 gap = normal * (dot(normal, point) / max(area2, 1e-37));
            if (area2 <= 1e-10 * length2 * dot(v, v) || min(shares.x, shares.y) <= 0 || shares.x + shares.y > 1) {
                shares = vec2(clamp(-dot(point, u) / length2, 0, 1), 0);
                gap = shares.x == 0 ? point : shares.x == 1 ? old[i] : cross(u, cross(point, u)) / length2;
            }
            if (dot(gap, gap) >= least) continue;
            least = dot(gap, gap);
            best = Nearest(part + shares.x * (old_parts[i] - part) + shares.y * (old_parts[j] - part), gap);
            simplex = mat3(point, shares.x > 0 ? old[i] : point, shares.y > 0 ? old[j] : point);
            parts = mat3(part, shares.x > 0 ? old_parts[i] : part, shares.y > 0 ? old_parts[j] : part);
        }
        if (least == before) break;
    }
    return best;
}
