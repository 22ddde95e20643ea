// One invocation makes a rigid body's mover.
#version 450
#include <passflow/each.glsl>
#include "../rigid/state.glsl"
#include "mover.glsl"

buffer Movers { Mover movers[]; };

void each(uint i) {
    Body body = body_at(i);
    body.geometry = i;
    movers[i] = Mover(body, Motion(velocities[i].xyz, spins[i].xyz), 1 / body.inverse_mass, 0, 0, 0);
}
