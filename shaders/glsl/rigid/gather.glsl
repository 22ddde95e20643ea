// Sums the impulses on a body. Declare `bodies` and `manifolds` first.
#include "../ops/unroll.glsl"
#include "lists.glsl"

// All of a manifold's impulse on `body`, which may be either side, with its moment about the centre.
Motion impulse_on(uint body, uint index) {
    uint first = manifolds[index].body;
    vec3 between = bodies[first].position - bodies[body].position;
    Motion sum = STILL;
    UNROLLED(i, 0, manifolds[index].count, 1, {
        Point point = manifolds[index].points[i];
        add(sum, impulse_at(point.impulse, point.arm + between), first == body ? mask : -mask);
    })
    if (manifolds[index].count > 0) sum.angular += manifolds[index].torque * (first == body ? 1 : -1);
    return sum;
}

Motion total_impulse_on(uint body) {
    Motion sum = STILL;
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        add(sum, impulse_on(body, entries[at].manifold), 1);
    }
    return sum;
}

// Of a free body that has felt them all, but for its velocity residual.
Motion gathered_motion(uint body, Motion unhindered, Motion velocity_residual) {
    add(unhindered, velocity_residual, -1);
    add(unhindered, response_to(mobility_of(bodies[body]), total_impulse_on(body)), 1);
    return unhindered;
}

// What it would take more for the body to have felt them all.
Motion unfelt_impulse(uint body, Motion unhindered, Motion motion) {
    Motion impulse = total_impulse_on(body);
    add(unhindered, motion, -1);
    add(impulse, momentum_of(bodies[body], unhindered), 1);
    return impulse;
}
