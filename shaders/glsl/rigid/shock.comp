// One invocation brakes a body of a layer on the layers below. It does not speed the body up, since
// nothing would pay for that.
#version 450
#include "../stepping/clock.glsl"
#include "settle.glsl"
#include "island.glsl"
#include "carriers.glsl"
#include "structure.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Structures { Structure structures[]; };
buffer VelocityResiduals { Motion velocity_residuals[]; };

// The share of a `change` that leaves the `body` the least energy.
float best_share(uint body, Motion relative, Motion change) {
    Motion impulse = momentum_of(bodies[body], change);
    return -dot_of(relative, impulse) / max(dot_of(change, impulse), 1e-37);
}

void visit(uint body, uint) {
    Structure structure = structures[roots[body]];
    if (structure.has_cycles * structure.is_moving != 0 && count_supports(body) > 1) return;
    find_footings(body);
    Motion motion = motions[body], relative = motion;
    Motion change = settled(body, inertia_of(bodies[body]), spatial_mobility_of(bodies[body]), motion, iterations);
    add(change, motion, -1);
    add(relative, carried_motion(body), -1);
    Motion taken = STILL;
    if (support_count > 1) {
        // Errors grow from layer to layer between supports that disagree. So this only damps, and a fall pays for no swerve.
        vec3 down = normalize(clock.gravity);
        Motion upright = Motion(down * dot(down, change.linear), vec3(0));
        add(change, upright, -1);
        add(taken, upright, clamp(best_share(body, relative, upright), 0, 1));
    }
    add(taken, change, clamp((support_count > 1 ? 1 : 2) * best_share(body, relative, change), 0, 1));
    add(motion, taken, 1);
    motions[body] = motion;
    add(velocity_residuals[body], taken, -1);
}
