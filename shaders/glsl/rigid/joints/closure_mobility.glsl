// How the rows of a closure yield through the tree. Include `closures.glsl` first.

// Loops often have redundant rows. So a locked one yields by this share of what it might, which is above rounding.
const float REGULARISATION = 1e-5;
// For a row that has no impedance.
const float SLACK = 1e12;

// The impulse on a link for a unit on each row: its force for those along the axes and about them, and its moment.
struct Leverage { mat3 force_along; mat3 force_about; mat3 moment_along; mat3 moment_about; };

Leverage leverage_of(uint index, uint side) {
    mat3 linear = frames[index].linear * (side == 0 ? -1.0 : 1.0);
    return Leverage(linear, mat3(0), cross_matrix(frames[index].arms[side]) * linear, frames[index].angular * (side == 0 ? -1.0 : 1.0));
}

// It is a sum of squares over the freedoms from both sides to the root, so rounding cannot make it negative.
Spatial mobility_across(uint index) {
    Spatial sum = NO_SPATIAL;
    ivec2 links = ivec2(link_at(joints[index].sides.x), link_at(joints[index].sides.y));
    Leverage own = leverage_of(index, 0), other = leverage_of(index, 1);
    while (max(links.x, links.y) >= 0) {
        if (links.y > links.x) {
            Leverage deeper = other;
            other = own, own = deeper, links = links.yx;
        }
        if (links.x == links.y) {
            own.force_along += other.force_along, own.force_about += other.force_about;
            own.moment_along += other.moment_along, own.moment_about += other.moment_about, links.y = -1;
        }
        for (uint k = 0; k < nodes[links.x].count; k++) {
            Freedom it = nodes[links.x].freedoms[k];
            vec3 along = it.axis.linear * own.force_along + it.axis.angular * own.moment_along;
            vec3 about = it.axis.linear * own.force_about + it.axis.angular * own.moment_about;
            add_square(sum, Motion(along, about), it.compliance);
            own.force_along -= outerProduct(it.share.linear, along), own.force_about -= outerProduct(it.share.linear, about);
            own.moment_along -= outerProduct(it.share.angular, along), own.moment_about -= outerProduct(it.share.angular, about);
        }
        mat3 lever = cross_matrix(nodes[links.x].shift);
        own.moment_along += lever * own.force_along, own.moment_about += lever * own.force_about;
        links.x = int(joints[links.x].parent);
    }
    return sum;
}

void factorise_closure(uint index, vec2 least_mobility) {
    Spatial mobility;
    // A mimic takes a bound, which is exact if either of its joints is held.
    float root = 0;
    for (uint at = 0; at < count_ends(index); at += 2) {
        End end = end_of(index, at);
        mobility = mobility_across(end.joint);
        float own = main_row(joints[end.joint].kind) == 0 ? mobility.linear[0][0] : mobility.angular[0][0];
        root += abs(end.weight) * sqrt(own);
    }
    if (joints[index].kind == MIMIC) mobility = Spatial(mat3(root * root), mat3(0), mat3(0));
    vec2 least = REGULARISATION * vec2(trace(mobility.linear), trace(mobility.angular)) + least_mobility;
    Rows impedances = frames[index].impedances, compliances;
    for (uint part = 0; part < 2; part++) {
        vec3 own = mix(1 / max(impedances[part], 1 / SLACK), vec3(0), equal(impedances[part], vec3(LOCKED)));
        compliances[part] = own + least[part];
    }
    mobility.linear += symmetric_matrix(compliances[0], vec3(0)), mobility.angular += symmetric_matrix(compliances[1], vec3(0));
    CLOSURE(index) = Closure(factorise(mobility), compliances);
}
