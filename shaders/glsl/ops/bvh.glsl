// The tree of `bvh.rs`. Its boxes move in straight lines through a step, which bounds what is in
// them far more tightly than one box around the whole path would.

struct SweptBox { vec4 start_low; vec4 start_high; vec4 end_low; vec4 end_high; };

// Nodes are stored depth first. `after` is the first one that is not below this one.
struct Link { uint after; uint item; uint stage; };

const uint NO_ITEM = ~0u;

readonly buffer Links { Link links[]; };

bool boxes_meet(SweptBox a, SweptBox b) {
    float enter = 0, leave = 1;
    for (int side = 0; side < 2; side++) {
        vec3 first = (side == 0 ? a.start_low - b.start_high : b.start_low - a.start_high).xyz;
        vec3 last = (side == 0 ? a.end_low - b.end_high : b.end_low - a.end_high).xyz;
        bvec3 starts_apart = greaterThan(first, vec3(0)), ends_apart = greaterThan(last, vec3(0));
        // With a gap at both ends, this lies outside the step.
        vec3 closing = abs(first) / max(abs(first - last), 1e-30);
        vec3 enters = mix(vec3(0), closing, starts_apart), leaves = mix(vec3(1), closing, ends_apart);
        leaves = mix(leaves, vec3(-1), greaterThan(min(first, last), vec3(0)));
        enter = max(enter, max(enters.x, max(enters.y, enters.z)));
        leave = min(leave, min(leaves.x, min(leaves.y, leaves.z)));
    }
    return enter <= leave + 1e-6;
}
