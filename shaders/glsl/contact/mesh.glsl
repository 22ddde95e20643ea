// Queries on a collider's triangles, through the tree of `hierarchy.rs`.

struct Node { vec3 low; uint after; vec3 high; uint face; };
struct Face { vec3 a; vec3 b; vec3 c; vec3 normal; };

readonly buffer Nodes { Node nodes[]; };
readonly buffer Faces { mat4 faces[]; };

Face face_of(Node leaf) {
    mat4 stored = faces[leaf.face];
    return Face(stored[0].xyz, stored[1].xyz, stored[2].xyz, stored[3].xyz);
}

const uint NO_FACE = ~0u;

// A point on the mesh.
struct Spot {
    bool is_found;
    vec3 point;
    // Of its face, pointing out of a closed mesh.
    vec3 normal;
};

// Whether `point` is over the face, or within `tolerance` of being so.
bool is_over(Face face, vec3 point, float tolerance) {
    vec3 ab = face.b - face.a, bc = face.c - face.b, ca = face.a - face.c;
    vec3 inward = face.normal * mat3(cross(ab, point - face.a), cross(bc, point - face.b), cross(ca, point - face.c));
    return all(greaterThanEqual(inward, -tolerance * vec3(length(ab), length(bc), length(ca))));
}

vec3 nearer_on_segment(vec3 point, vec3 from, vec3 to, vec3 best) {
    vec3 along = to - from, foot = from + along * clamp(dot(point - from, along) / dot(along, along), 0, 1);
    return distance(point, foot) < distance(point, best) ? foot : best;
}

vec3 nearest_on(Face face, vec3 point) {
    if (is_over(face, point, 0)) return point - face.normal * dot(face.normal, point - face.a);
    vec3 best = nearer_on_segment(point, face.a, face.b, face.a);
    return nearer_on_segment(point, face.c, face.a, nearer_on_segment(point, face.b, face.c, best));
}

float distance_to_box(Node node, vec3 point) {
    return distance(point, clamp(point, node.low, node.high));
}

// The nearest point of the mesh within `reach`.
Spot nearest_spot(Collider mesh, vec3 point, float reach) {
    Spot spot = Spot(false, point, vec3(0));
    for (uint at = mesh.root, end = nodes[at].after; at < end;) {
        Node node = nodes[at];
        bool is_near = distance_to_box(node, point) < reach;
        at = is_near ? at + 1 : node.after;
        if (!is_near || node.face == NO_FACE) continue;
        Face face = face_of(node);
        vec3 foot = nearest_on(face, point);
        if (distance(point, foot) < reach) spot = Spot(true, foot, face.normal), reach = distance(point, foot);
    }
    return spot;
}

// Where `path` first crosses the mesh, or ends too near it to tell its side afterwards. Faces are
// widened a little, so nothing slips between two.
Spot first_crossing(Collider mesh, vec3 start, vec3 path, bool only_inward) {
    Spot spot = Spot(false, start, vec3(0));
    vec3 slowness = 1 / mix(path, vec3(1e-20), lessThan(abs(path), vec3(1e-20)));
    float share = 1, tolerance = mesh.margin / 4;
    // A path that starts right on an open mesh is on neither side yet.
    float least_height = mesh.kind == CLOSED_MESH ? -tolerance : tolerance;
    for (uint at = mesh.root, end = nodes[at].after; at < end;) {
        Node node = nodes[at];
        vec3 to_low = (node.low - start) * slowness, to_high = (node.high - start) * slowness;
        vec3 enter = min(to_low, to_high), leave = max(to_low, to_high);
        bool meets = max(max(enter.x, enter.y), max(enter.z, 0)) <= min(min(leave.x, leave.y), min(leave.z, share));
        at = meets ? at + 1 : node.after;
        if (!meets || node.face == NO_FACE) continue;

        Face face = face_of(node);
        float closing = -dot(face.normal, path), height = sign(closing) * dot(face.normal, start - face.a);
        if (height < least_height || height - abs(closing) > 2 * tolerance || closing == 0) continue;
        float reached = clamp(height / abs(closing), 0, 1);
        if (reached <= share && (closing > 0 || !only_inward) && is_over(face, start + reached * path, tolerance)) {
            vec3 point = start + reached * path;
            spot = Spot(true, point - face.normal * dot(face.normal, point - face.a), face.normal);
            share = reached;
        }
    }
    return spot;
}

// The first crossing that must not happen, with its normal against the path.
Spot first_obstacle(Collider mesh, vec3 start, vec3 path) {
    Spot spot = first_crossing(mesh, start, path, mesh.kind == CLOSED_MESH);
    spot.normal = faceforward(spot.normal, path, spot.normal);
    return spot;
}

// A way out for a point, found only if that is inside a closed mesh.
Spot first_exit(Collider mesh, vec3 point) {
    Node whole = nodes[mesh.root];
    if (mesh.kind != CLOSED_MESH || distance_to_box(whole, point) > 0) return Spot(false, point, vec3(0));
    // Askew, so that it seldom runs along a face or an edge.
    vec3 ray = vec3(0.267, 0.887, 0.377) * distance(whole.low, whole.high);
    Spot exit = first_crossing(mesh, point, ray, false);
    return exit.is_found && dot(exit.normal, ray) >= 0 ? exit : Spot(false, point, vec3(0));
}

// The nearest such way.
Spot way_out(Collider mesh, vec3 point) {
    Spot exit = first_exit(mesh, point);
    return exit.is_found ? nearest_spot(mesh, point, distance(point, exit.point) + mesh.margin) : exit;
}
