// Sets up and factorises an articulation's equations, about the guess at its motions. For `solve.comp`.

// An explicit step is stable while a stiffness times the step squared is under 4 times the inertia. This leaves a margin.
const float HELD = 3;
// The share of the added inertia that acts on the last substep's change of spin, as in Bossak's method. It damps only
// what the steps cannot resolve.
const float MEMORY = 0.25;
// What it gains in a substep beyond this factor starts at rest, or a chain that snaps taut would gain energy.
const float GROWTH = 1.25;
// Between these turns in a substep, in radians, a joint goes over to keeping only its velocities, which loses energy.
const vec2 FAST_TURNS = vec2(0.6, 1);

// Its rows that have a regime. Mesa 22 never ends a loop that has this call in its condition.
uint count_limited(uint index) {
    uint kind = joints[index].kind;
    return kind == BALL ? 2 : joints[index].free_rows >> main_row(kind) & 1;
}

Motion guessed_motion(uint body) {
    uint link = link_at(body);
    if (link != NONE) return nodes[link].guess;
    if (body == NONE) return STILL;
    return motions[body];
}

Rows guessed_rates(uint index, Frame frame) {
    return rates_of(frame, guessed_motion(joints[index].sides.x), guessed_motion(joints[index].sides.y)) + frame.curvatures;
}

vec4 guessed_turn(uint body) {
    uint link = link_at(body);
    return link != NONE ? nodes[link].turn : turned(vec4(0, 0, 0, 1), guessed_motion(body).angular * clock.step);
}

// A force that turns with a link pulls it straight, and a taut chain would shake under that if it were explicit (Tournier
// et al. 2015). Here a bound on this geometric stiffness acts on the change of spin, as in Newmark's method, so it adds inertia.
void add_geometric_stiffness(uint index, Frame frame) {
    vec3 force = trials[index].force;
    for (uint side = 0; side < 2; side++) {
        uint link = link_at(joints[index].sides[side]);
        if (link == NONE) continue;
        vec3 arm = side == 1 ? frame.arms[1] : frame.arms[0] - (joints[index].kind == DISTANCE ? frame.gap : vec3(0));
        mat3 product = outerProduct(arm, force) * sign(dot(arm, force));
        mat3 stiffness = mat3(length(arm) * length(force) + length(trials[index].torque) / 2) - (product + transpose(product)) / 2;
        nodes[link].inertia.angular += stiffness * (clock.step * clock.step);
    }
}

void linearise_mimic(uint index) {
    float curvature = 0;
    for (uint at = 0; at < 4; at += 2) {
        End end = end_of(index, at);
        curvature += closure_rates(index, end, frames[end.joint].curvatures)[0].x;
    }
    frames[index].curvatures = unit_row(0) * curvature, frames[index].impedances = unit_row(0) * LOCKED;
}

void linearise_joint(uint index, float kick) {
    uint kind = joints[index].kind;
    if (kind == FLOATING || trials[index].is_broken != 0) {
        frames[index].impedances = frames[index].drives = frames[index].impulses = Rows(0);
        return;
    }
    Frame frame = frames[index];
    uvec2 sides = joints[index].sides;
    Motion first = guessed_motion(sides.x), second = guessed_motion(sides.y);
    float h = clock.step, turn = h * max(length(first.angular), length(second.angular));
    Rows travel = travel_of(frame, kind, h * (second.linear - first.linear), guessed_turn(sides.x), guessed_turn(sides.y));
    Rows rates = rates_of(frame, first, second);
    frame.curvatures = (travel / h - rates) * (1 - smoothstep(FAST_TURNS.x, FAST_TURNS.y, turn));
    set_passive_laws(index, sliding_speed(kind, rates + frame.curvatures), kick, frame);
    for (uint at = 0, count = count_limited(index); at < count; at++) {
        Rows row = unit_row(main_row(kind) + at), others = Rows(vec3(1), vec3(1)) - row;
        Demand demand = demand_on(index, at == 0, dot_of(frame.positions, row), kick);
        vec2 law = with_demand(vec2(dot_of(frame.impedances, row), dot_of(frame.drives, row)), demand, trials[index].regimes[at]);
        frame.impedances = matrixCompMult(frame.impedances, others) + row * law.x;
        frame.drives = matrixCompMult(frame.drives, others) + row * law.y;
    }
    Rows are_free = rows_of(joints[index].free_rows);
    frame.impedances = matrixCompMult(frame.impedances, are_free) + (1 - are_free) * LOCKED;
    frame.drives = matrixCompMult(frame.drives, are_free);
    if (kind == DISTANCE) {
        // The geometric stiffness of its own line.
        float added = h * h * length(trials[index].force) / max(frame.positions[0].x, 1e-6);
        frame.impedances[0].yz = vec2(added), frame.drives[0].yz = added * frame.last_rates[0].yz;
    }
    add_geometric_stiffness(index, frame);
    frames[index].curvatures = frame.curvatures, frames[index].impedances = frame.impedances, frames[index].drives = frame.drives;
}

mat3 own_moments(uint link) {
    mat3 axes = nodes[link].principal;
    return axes * symmetric_matrix(clock.step / nodes[link].turn_rates, vec3(0)) * transpose(axes);
}

// Gives a link the inertia for the geometric stiffness that its own cannot hold (Andrews et al. 2017).
void add_inertia(uint link) {
    mat3 axes = nodes[link].principal, stiffness = transpose(axes) * nodes[link].inertia.angular * axes;
    vec3 bound = abs(stiffness[0]) + abs(stiffness[1]) + abs(stiffness[2]);
    mat3 added = axes * symmetric_matrix(max(bound - HELD * clock.step / nodes[link].turn_rates, 0), vec3(0)) * transpose(axes);
    // It never falls within a solve, or the rounds could cycle.
    added = nodes[link].added = trace(added) > trace(nodes[link].added) ? added : nodes[link].added;
    float fresh = max(1 - GROWTH * trials[link].added / max(trace(added), 1e-30), 0), memory = (1 - fresh) * MEMORY;
    nodes[link].memory = Motion(vec3(0), -(added * (fresh * nodes[link].base.angular + memory * trials[link].spin_change)));
    nodes[link].inertia.angular = nodes[link].moments = own_moments(link) + (1 - memory) * added;
}

Motion base_motion(uint body) {
    uint link = link_at(body);
    if (link != NONE) return nodes[link].base;
    return guessed_motion(body);
}

void linearise(Articulation own, float kick) {
    for (uint link = own.links.x; link < own.links.y; link++) {
        vec3 momentum = own_moments(link) * nodes[link].guess.angular;
        nodes[link].turn = tumbled(nodes[link].principal, nodes[link].turn_rates, vec4(0, 0, 0, 1), momentum);
        nodes[link].inertia = Spatial(mat3(nodes[link].mass), mat3(0), mat3(0));
    }
    for (uint at = 0; at < count_joints(own); at++) {
        uint index = joint_at(own, at);
        if (joints[index].kind == MIMIC) linearise_mimic(index);
        else linearise_joint(index, kick);
    }
    for (uint link = own.links.x; link < own.links.y; link++) add_inertia(link);
    for (uint link = own.links.y; link-- > own.links.x;) {
        Frame frame = frames[link];
        uvec2 sides = joints[link].sides;
        bool is_loose = joints[link].kind == FLOATING || trials[link].is_broken != 0;
        eliminate(link, frame, is_loose, rates_of(frame, base_motion(sides.x), base_motion(sides.y)) + frame.curvatures);
    }
    for (uint link = own.links.x; link < own.links.y; link++) find_mobility(link);
    for (uint index = own.closures.x; index < own.closures.y; index++) factorise_closure(index, own.least_mobility);
}
