// One invocation brakes a body of a layer on the layers below. It does not speed the body up, since
// nothing would pay for that.
#version 450
#include "settle.glsl"
#include "island.glsl"
#include "carriers.glsl"

buffer VelocityResiduals { Motion velocity_residuals[]; };

void visit(uint body, uint) {
    find_footings(body);
    Motion motion = motions[body], relative = motion, change = settled(body, load_of(bodies[body]), motion, iterations);
    add(change, motion, -1);
    add(relative, carried_motion(body), -1);
    Motion impulse = momentum_of(bodies[body], change);
    float share = clamp(-2 * dot_of(relative, impulse) / max(dot_of(change, impulse), 1e-37), 0, 1);
    Motion velocity_residual = velocity_residuals[body];
    add(motion, change, share);
    add(velocity_residual, change, -share);
    motions[body] = motion, velocity_residuals[body] = velocity_residual;
}
