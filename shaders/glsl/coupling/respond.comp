// One invocation finds how its impulses would change a mover's motion, and forgets them.
#version 450
#include <passflow/each.glsl>
#include "take.glsl"

readonly buffer Movers { Mover movers[]; };
writeonly buffer Changes { Motion changes[]; };

void each(uint i) {
    changes[i] = response_to(mobility_of(movers[i].body), take_impulse(i, movers[i].mass));
}
