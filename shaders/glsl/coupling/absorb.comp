// One invocation gives a mover its impulses, and moves it for a `share` of the substep.
#version 450
#include <passflow/each.glsl>
#include "account.glsl"
#include "take.glsl"

readonly buffer Step { float step; };
buffer Movers { Mover movers[]; };
buffer Accounts { Account accounts[]; };
layout(push_constant) uniform Constants { float share; };

void each(uint i) {
    Mover mover = movers[i];
    Motion impulse = take_impulse(i, mover.mass), received = accounts[i].received;
    add(mover.motion, response_to(mobility_of(mover.body), impulse), 1);
    add(received, impulse, 1);
    movers[i] = advanced(mover, share * step), accounts[i].received = received;
}
