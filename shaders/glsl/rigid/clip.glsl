// Finds the patch in which two cores face each other along an axis. The facet that is squarest to
// the axis is the reference, and the other core's facet is clipped to it.
#include "patch.glsl"

struct Meeting {
    Convex reference;
    Facet reference_facet;
    Convex incident;
    Facet incident_facet;
    // From the reference to the incident, and 1 if that is the first core, or else -1.
    vec3 normal;
    float sense;
    // The gap between the cores is at least the first of these, and counts up to the second.
    vec2 gaps;
    float tolerance;
    // Of all the points that were found, counted in w.
    vec4 sum;
};

// A cylinder or a cone meets others by a flat end, if that is squarer to the axis than this cosine.
const float ON_END = 0.95;

// Turns a cylinder or a cone about its own axis, so that its side and a corner of each end face along `way`. One
// that stands upright keeps its corners, and with them its impulses.
Convex turned_towards(Convex shape, vec3 way) {
    vec3 across = cross(way, shape.axes[1]);
    if (!is_round(shape) || length(across) < 2e-3) return shape;
    shape.axes[2] = normalize(across), shape.axes[0] = cross(shape.axes[1], shape.axes[2]);
    return shape;
}

// Of the facets that hold `witness`, the one that faces most along `way`.
Facet facet_towards(Convex shape, vec3 way, vec3 witness, float tolerance) {
    float rise = dot(way, shape.axes[1]);
    if (is_round(shape) && (shape.kind == CONE ? -rise : abs(rise)) < ON_END) return Facet(vec3(0), 0, shape.vertices);
    Facet best;
    float most = -1e30;
    for (uint index = shape.facets.x; index < shape.facets.y; index++) {
        Facet facet = facet_of(shape, index);
        float score = dot(facet.normal, way) + min(height_above(facet, witness) / tolerance + 1, 0);
        if (score > most || index == shape.facets.x) most = score, best = facet;
    }
    return best;
}

// `point` is on the incident core. The patch holds the points of the first.
void offer(inout Meeting meeting, inout Patch area, vec3 point) {
    Facet facet = meeting.reference_facet;
    float gap = max(height_above(facet, point) / dot(facet.normal, meeting.normal), meeting.gaps.x);
    meeting.sum += vec4(point, 1);
    if (gap < meeting.gaps.y) include(area, vec4(meeting.sense > 0 ? point : point - gap * meeting.normal, gap));
}

// Keeps those `shares` of a segment that are behind a plane, which its ends are `first` and `last` in front of.
void narrow(inout vec2 shares, float first, float last) {
    if (first > 0) shares.x = max(shares.x, last > 0 ? 2 : first / (first - last));
    else if (last > 0) shares.y = min(shares.y, first / (first - last));
}

// The shares of the way from `start` to `end` that `facet` covers, seen against `way`, when it is widened by `padding`.
vec2 covered_shares(Convex shape, Facet facet, vec3 way, float padding, vec3 start, vec3 end) {
    vec2 shares = vec2(0, 1);
    if (is_box(shape)) {
        // Both ends slide along `way` into the facet's plane, where the box's sides are its edges.
        vec3 slant = way / dot(way, facet.normal), middle = shape.centre - facet.normal * height_above(facet, shape.centre);
        vec3 from = (start - slant * height_above(facet, start) - middle) * shape.axes;
        vec3 to = (end - slant * height_above(facet, end) - middle) * shape.axes;
        vec3 sides = shape.half_sides + padding;
        for (uint i = 0; i < 3; i++) {
            narrow(shares, from[i] - sides[i], to[i] - sides[i]);
            narrow(shares, -from[i] - sides[i], -to[i] - sides[i]);
        }
    } else if (facet.corners.y > 0) {
        vec3 from = corner_of(shape, facet.corners.y - 1);
        for (uint at = facet.corners.x; at < facet.corners.y && shares.x <= shares.y; at++) {
            vec3 to = corner_of(shape, at), outward = normalize(cross(to - from, way));
            narrow(shares, dot(outward, start - to) - padding, dot(outward, end - to) - padding);
            from = to;
        }
    }
    return shares;
}

bool covers(Convex shape, Facet facet, vec3 way, float padding, vec3 point) {
    return covered_shares(shape, facet, way, padding, point, point).x == 0;
}

// A facet that is steeper to the axis than this cosine meets the other only where they are nearest.
const float STEEPEST = 0.2;

void clip_facets(inout Meeting meeting, inout Patch area) {
    Facet reference = meeting.reference_facet, incident = meeting.incident_facet;
    float padding = meeting.tolerance / 10;
    vec3 from = corner_of(meeting.incident, incident.corners.y - 1);
    for (uint at = incident.corners.x; at < incident.corners.y; at++) {
        vec3 to = corner_of(meeting.incident, at);
        vec2 shares = covered_shares(meeting.reference, reference, meeting.normal, padding, from, to);
        if (shares.x <= shares.y) offer(meeting, area, mix(from, to, shares.x));
        if (shares.x <= shares.y && shares.y < 1) offer(meeting, area, mix(from, to, shares.y));
        from = to;
    }
    float facing = -dot(incident.normal, meeting.normal);
    for (uint at = reference.corners.x; at < reference.corners.y && facing > STEEPEST; at++) {
        vec3 corner = corner_of(meeting.reference, at);
        if (covers(meeting.incident, incident, -meeting.normal, padding, corner)) {
            offer(meeting, area, corner + meeting.normal * (height_above(incident, corner) / facing));
        }
    }
}

// On one point of its rim, a coin would swing right through the floor within a step. So three more join it.
void offer_rim(inout Meeting meeting, inout Patch area) {
    Convex shape = meeting.incident;
    float level = shape.kind == CONE || dot(shape.axes[1], meeting.normal) > 0 ? -1 : 1;
    for (uint quarter = 0; quarter < 3; quarter++) {
        vec3 corner = shape.centre + shape.axes * (shape.half_sides * vec3(-float(quarter == 1), level, 1 - float(quarter)));
        if (covers(meeting.reference, meeting.reference_facet, meeting.normal, 0, corner)) offer(meeting, area, corner);
    }
}

// Capsules, cylinders and cones that lie side by side touch at both ends of their common length.
void clip_segments(mat2x3 own, mat2x3 other, Axis axis, float tolerance, float reach, inout Patch area) {
    vec2 lengths = vec2(distance(own[0], own[1]), distance(other[0], other[1]));
    if (min(lengths.x, lengths.y) == 0) return;
    vec3 along = (own[1] - own[0]) / lengths.x, others_way = (other[1] - other[0]) / lengths.y;
    for (uint end = 0; end < 2 && abs(dot(along, others_way)) > 0.99; end++) {
        vec3 point = own[0] + along * clamp(dot(other[end] - own[0], along), 0, lengths.x);
        vec3 gap = point - other[0] - others_way * clamp(dot(point - other[0], others_way), 0, lengths.y);
        float height = dot(gap, axis.normal), aside = length(gap - height * axis.normal);
        if (aside < 0.14 * abs(height) + 20 * tolerance && height < reach) include(area, vec4(point, max(height, axis.separation)));
    }
}

mat2x3 ends_of(Convex shape, Facet segment) {
    return mat2x3(corner_of(shape, segment.corners.x), corner_of(shape, segment.corners.y - 1));
}

// The points of the first core within `reach` of the second. If `is_strict`, only those that a facet covers.
Patch patch_between(Convex first, Convex second, Axis axis, float thickness, float reach, bool is_strict) {
    Patch area = empty_patch(axis.normal);
    float tolerance = 1e-3 * thickness;
    first = turned_towards(first, -axis.normal), second = turned_towards(second, axis.normal);
    Facet own = facet_towards(first, -axis.normal, axis.on_first, 5 * tolerance);
    Facet other = facet_towards(second, axis.normal, axis.on_second, 5 * tolerance);
    if (own.normal != vec3(0) || other.normal != vec3(0)) {
        float own_facing = -dot(own.normal, axis.normal), other_facing = dot(other.normal, axis.normal);
        vec2 gaps = vec2(axis.separation, reach);
        Meeting meeting = Meeting(second, other, first, own, axis.normal, 1, gaps, tolerance, vec4(0));
        if (own_facing > other_facing + 1e-6 && !is_strict && second.kind != HALF_SPACE) {
            meeting = Meeting(first, own, second, other, -axis.normal, -1, gaps, tolerance, vec4(0));
        }
        if (max(own_facing, other_facing) > STEEPEST) {
            clip_facets(meeting, area);
            if (is_round(meeting.incident) && meeting.incident_facet.normal == vec3(0)) offer_rim(meeting, area);
        }

        // Boxes that meet edge to edge do not block each other, or one would trip on a tiled floor.
        bool are_blocks = is_sharp(first) && is_sharp(second) && second.kind < HALF_SPACE;
        if (are_blocks && axis.is_facet && axis.separation > -tolerance) {
            vec3 middle = meeting.sum.xyz / max(meeting.sum.w, 1);
            bool is_sliver = !covers(meeting.reference, meeting.reference_facet, meeting.normal, -tolerance, middle);
            area.is_empty = area.is_empty || is_sliver;
            return area;
        }
    } else {
        clip_segments(ends_of(first, own), ends_of(second, other), axis, tolerance, reach, area);
    }
    bool misses_nearest = area.is_empty || area.deepest.w > axis.separation + 2 * tolerance;
    if (misses_nearest && !is_strict) include(area, vec4(axis.on_first, axis.separation));
    return area;
}
