// One invocation adds to a rigid body's load what takes it, without added mass, to its mover's motion.
#version 450
#include <passflow/each.glsl>
#include "close.glsl"

readonly buffer Movers { Mover movers[]; };
buffer Pushes { Motion pushes[]; };

void each(uint i) {
    Account account = accounts[i];
    Motion gained = account.received, passed = account.received, push = pushes[i];
    add(gained, account.other, clock.step);
    add(passed, gained, -account.added_mass / (movers[i].mass + account.added_mass));
    add(push, close_account(i, passed), 1);
    pushes[i] = push;
}
