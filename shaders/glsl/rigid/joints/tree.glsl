// The articulated-body algorithm: a direct solve along a tree of joints, in linear time.
#include "frame.glsl"
#include "node.glsl"

buffer Nodes { Node nodes[]; };

// Of what is eliminated, rounding leaves about this share. So much is added, which keeps each pivot positive.
const float ROUNDING = 4e-7;

// Eliminates the free rows of a link's joint, and gives the parent the inertia that is left. The children come first.
// `base_rates` are the rows' with no change to any motion. If it `is_loose` no row holds, and the link's own axes serve.
void eliminate(uint link, Frame frame, bool is_loose, Rows base_rates) {
    if (is_loose) frame.arms[0] = frame.arms[1] = vec3(0);
    Spatial inertia = symmetrised(nodes[link].inertia);
    uint side = side_of(link), count = 0, parent = joints[link].parent;
    float reach = length(side == 0 ? frame.arms[0] : frame.arms[1]) + length(nodes[link].shift);
    vec2 sizes = ROUNDING * (trace(inertia.linear) * vec2(1, reach * reach) + vec2(0, trace(inertia.angular)));
    inertia.angular += mat3(sizes.y);
    Rows lacks = frame.drives - base_rates, drives = frame.drives - matrixCompMult(frame.impedances, base_rates);
    uvec3 bits = uvec3(notEqual(frame.impedances[0], vec3(LOCKED))) | uvec3(notEqual(frame.impedances[1], vec3(LOCKED))) << 3;
    uint rows = bits.x | bits.y << 1 | bits.z << 2;
    lacks = matrixCompMult(lacks, rows_of(~rows));
    for (; rows != 0; rows &= rows - 1, count++) {
        Rows unit = unit_row(findLSB(rows));
        Motion axis = motion_from(frame, side, unit), momentum = times(inertia, axis), share = STILL;
        float least = dot(sizes, vec2(dot(axis.linear, axis.linear), dot(axis.angular, axis.angular)));
        float compliance = 1 / (max(dot_of(axis, momentum), least) + dot_of(unit, frame.impedances));
        add(share, momentum, compliance);
        add_square(inertia, momentum, -compliance);
        nodes[link].freedoms[count] = Freedom(axis, share, compliance, dot_of(unit, drives), 0);
    }
    nodes[link].count = count, nodes[link].offset = motion_from(frame, side, lacks);
    if (parent == NONE) return;
    inertia.linear += mat3(sizes.x), inertia.angular += mat3(sizes.y);
    nodes[parent].inertia = sum_of(nodes[parent].inertia, inertia_about(inertia, nodes[link].shift));
}

// The parent's comes first.
void find_mobility(uint link) {
    uint parent = joints[link].parent;
    Spatial mobility = parent == NONE ? NO_SPATIAL : mobility_about(nodes[parent].mobility, nodes[link].shift);
    for (uint k = nodes[link].count; k-- > 0;) {
        Freedom freedom = nodes[link].freedoms[k];
        Motion dragged = times(mobility, freedom.share);
        add(dragged, freedom.axis, -(dot_of(freedom.share, dragged) + freedom.compliance) / 2);
        add_products(mobility, freedom.axis, dragged, -1);
    }
    nodes[link].mobility = symmetrised(mobility);
}

// Adds a link's pending impulse to the loads of its rows, or to their drives, and returns what the parent gets.
Motion transmit(uint link, bool is_afresh) {
    Motion impulse = nodes[link].pending;
    if (is_afresh) add(impulse, times(nodes[link].inertia, nodes[link].offset), -1);
    for (uint k = 0, count = nodes[link].count; k < count; k++) {
        float load = dot_of(nodes[link].freedoms[k].axis, impulse) + (is_afresh ? nodes[link].freedoms[k].drive : 0);
        nodes[link].freedoms[k].load = load + (is_afresh ? 0 : nodes[link].freedoms[k].load);
        add(impulse, nodes[link].freedoms[k].share, -load);
    }
    nodes[link].pending = STILL;
    return Motion(impulse.linear, impulse.angular + cross(nodes[link].shift, impulse.linear));
}

// Finds a link's change from its parent's.
void follow_parent(uint link) {
    uint parent = joints[link].parent;
    // glslang gives invalid SPIR-V for `?:` on a struct from a buffer.
    Motion change = STILL;
    if (parent != NONE) change = nodes[parent].change;
    change.linear = velocity_at(change, nodes[link].shift);
    for (uint k = nodes[link].count; k-- > 0;) {
        Freedom freedom = nodes[link].freedoms[k];
        add(change, freedom.axis, freedom.load * freedom.compliance - dot_of(freedom.share, change));
    }
    add(change, nodes[link].offset, 1);
    nodes[link].change = change;
}

// Finds the changes of some `links` from their pending impulses, and their joints' drives and offsets.
void solve_tree(uvec2 links) {
    for (uint link = links.y; link-- > links.x;) {
        Motion passed = transmit(link, true);
        if (link > links.x) add(nodes[joints[link].parent].pending, passed, 1);
    }
    for (uint link = links.x; link < links.y; link++) follow_parent(link);
}

// Gauss-Seidel needs one link's motion at a time. So only that of the link at the cursor is kept up to date.
uint cursor;

void apply_at_cursor(Motion impulse) {
    add(nodes[cursor].change, times(nodes[cursor].mobility, impulse), 1);
    add(nodes[cursor].pending, impulse, 1);
}

void walk_to(uint link) {
    while (link < cursor || link >= joints[cursor].after) {
        Motion passed = transmit(cursor, false);
        cursor = joints[cursor].parent;
        apply_at_cursor(passed);
    }
    while (cursor != link) {
        for (cursor++; link >= joints[cursor].after;) cursor = joints[cursor].after;
        follow_parent(cursor);
    }
}

// Brings all the `links` up to date, and leaves the cursor at the root.
void end_walk(uvec2 links) {
    for (; cursor != NONE; cursor = joints[cursor].parent) {
        Motion passed = transmit(cursor, false);
        if (cursor > links.x) add(nodes[joints[cursor].parent].pending, passed, 1);
    }
    for (uint link = links.x; link < links.y; link++) follow_parent(link);
    cursor = links.x;
}

Motion motion_of(uint link) {
    Motion motion = nodes[link].base;
    add(motion, nodes[link].change, 1);
    return motion;
}
