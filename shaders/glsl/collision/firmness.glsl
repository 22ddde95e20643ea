// How stiff contact is at each node. It starts soft, which keeps the linear system easy, and is
// raised wherever a solve leaves a pair too deep.
#include "../stepping/clock.glsl"
#include "node.glsl"

readonly buffer ClockBlock { Clock clock; };
// The most that any node's inertia and elasticity come to.
layout(constant_id = 0) const float HEAVIEST = 1;
layout(constant_id = 1) const float STIFFEST = 1;

// In clearances.
const float AIMED_DEPTH = 0.2, TOO_DEEP = 0.45;

float usual_firmness(uint node) {
    return 6 / (nodes[node].mobility * clock.step * clock.step) + 0.2 * nodes[node].elasticity;
}

// Beyond this, pairs that ask for the impossible would only spoil the solve.
float most_firmness() {
    return 300 * HEAVIEST / (clock.step * clock.step) + 10 * STIFFEST;
}
