// The joints that close loops, by block Gauss-Seidel around the tree's solve. Include `tree.glsl`, and declare `bodies`,
// `motions` and `frames`, first.

// For each: the Cholesky factor of its rows' mobility, and what has been added to the diagonal of that.
struct Closure { Spatial factor; Rows compliances; };

#ifndef CLOSURE_ACCESS
#define CLOSURE_ACCESS
#endif
CLOSURE_ACCESS buffer Closures { Closure closures[]; };
#define CLOSURE(index) closures[(index) - nodes.length()]

const uint CLOSURE_SWEEPS = 3;

// The largest rate that the last sweep found wrong.
float closure_error = 0;

uint link_at(uint body) {
    return body == NONE ? NONE : link_of(bodies[body]);
}

// Of a link, a collider or the world.
Motion side_motion(uint body) {
    uint link = link_at(body);
    if (link != NONE) return motion_of(link);
    if (body == NONE) return STILL;
    return motions[body];
}

// One of the bodies that a closure acts on. A mimic has those of both its joints.
struct End { uint joint; uint side; uint body; float weight; };

uint count_ends(uint index) {
    return joints[index].kind == MIMIC ? 4 : 2;
}

End end_of(uint index, uint end) {
    bool is_mimic = joints[index].kind == MIMIC;
    uint joint = is_mimic ? joints[index].sides[end / 2] : index;
    return End(joint, end % 2, joints[joint].sides[end % 2], is_mimic && end < 2 ? -joints[index].multiplier : 1);
}

// A mimic's only row is its first.
Rows closure_rates(uint index, End end, Rows rates) {
    return end.joint == index ? rates : unit_row(0) * (end.weight * dot_of(rates, unit_row(main_row(joints[end.joint].kind))));
}

Motion closure_impulse(uint index, End end, Rows impulses) {
    if (end.joint != index) impulses = unit_row(main_row(joints[end.joint].kind)) * (end.weight * impulses[0].x);
    return impulse_from(frames[end.joint], end.side, impulses);
}

void relax_closure(uint index) {
    Rows rates = frames[index].curvatures, impedances = frames[index].impedances, drives = frames[index].drives;
    for (uint at = 0; at < count_ends(index); at++) {
        End end = end_of(index, at);
        if (link_at(end.body) != NONE) walk_to(link_at(end.body));
        rates += closure_rates(index, end, rates_from(frames[end.joint], end.side, side_motion(end.body)));
    }
    Rows impulses = frames[index].impulses, priors = frames[index].priors;
    for (uint part = 0; part < 2; part++) {
        bvec3 is_locked = equal(impedances[part], vec3(LOCKED));
        rates[part] -= mix(vec3(0), drives[part], is_locked), priors[part] = mix(drives[part], priors[part], is_locked);
    }
    Rows residual = rates + matrixCompMult(CLOSURE(index).compliances, impulses - priors);
    closure_error = max(closure_error, sqrt(dot_of(residual, residual)));
    Motion step = solve(CLOSURE(index).factor, Motion(-residual[0], -residual[1]));
    Rows change = Rows(step.linear, step.angular);
    frames[index].impulses = impulses + change;
    for (uint at = count_ends(index); at-- > 0;) {
        End end = end_of(index, at);
        if (link_at(end.body) == NONE) continue;
        Motion impulse = closure_impulse(index, end, change);
        walk_to(link_at(end.body));
        apply_at_cursor(impulse), add(nodes[cursor].received, impulse, 1);
    }
}

// Finds an articulation's changes from the impulses that its links have `received`, and those of its closures.
void solve_articulation(Articulation own) {
    for (uint index = own.closures.x; index < own.closures.y; index++) {
        for (uint at = 0; at < count_ends(index); at++) {
            End end = end_of(index, at);
            uint link = link_at(end.body);
            if (link != NONE) add(nodes[link].received, closure_impulse(index, end, frames[index].impulses), 1);
        }
    }
    for (uint link = own.links.x; link < own.links.y; link++) nodes[link].pending = nodes[link].received;
    solve_tree(own.links);
    uint count = own.closures.y - own.closures.x;
    if (count == 0) return;
    cursor = own.links.x;
    for (uint turn = 0; turn < CLOSURE_SWEEPS * count; turn++) {
        if (turn % count == 0) closure_error = 0;
        relax_closure(own.closures.x + turn % count);
    }
    end_walk(own.links);
}
