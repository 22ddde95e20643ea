// How stiff contact is at each node. It starts soft, which keeps the linear system easy, and is
// raised wherever a multiplier would take too many iterations to reach its force.
#include "../stepping/clock.glsl"
#include "node.glsl"

readonly buffer ClockBlock { Clock clock; };
// The most that any node's inertia and elasticity come to.
uniform Extremes { float heaviest; float stiffest; } extremes;

// How far a spring alone would be pressed by its pair's force, in clearances.
const float AIMED_DEPTH = 1, TOO_SOFT = 2.25;

float usual_firmness(uint node) {
    return 6 / (nodes[node].mobility * clock.step * clock.step) + 0.2 * nodes[node].elasticity;
}

// Beyond this, pairs that ask for the impossible would only spoil the solve.
float most_firmness() {
    return 300 * extremes.heaviest / (clock.step * clock.step) + 10 * extremes.stiffest;
}
