// One invocation gives a mover a substep of all but the particles' force.
#version 450
#include <passflow/each.glsl>
#include "account.glsl"

readonly buffer Step { float step; };
readonly buffer Accounts { Account accounts[]; };
buffer Movers { Mover movers[]; };

void each(uint i) {
    Motion motion = movers[i].motion;
    add(motion, response_to(mobility_of(movers[i].body), accounts[i].other), step);
    movers[i].motion = motion;
}
