// How stiff contact is at each node. It starts soft, which keeps the linear system easy, and is
// raised wherever a multiplier would take too many iterations to reach its force.
#include "../stepping/clock.glsl"
#include "node.glsl"
#include "pair.glsl"

readonly buffer ClockBlock { Clock clock; };
// The most that any node's inertia and elasticity come to.
uniform Extremes { float heaviest; float stiffest; } extremes;

// As a multiple of the `aimed_depth`.
const float TOO_SOFT = 2.25;
// In m/s², and in s. Shorter steps are those of an impact, which needs no such springs.
const float STEADY_ACCELERATION = 10, LEAST_STEP = 1.0 / 240;

// How far a spring alone should be pressed by its pair's force. A heavy body on a light one needs springs
// that match its own inertia, or the multipliers lag and it chatters. So that is no more than it would fall in a step.
float aimed_depth(Pair pair) {
    Node own = nodes[pair.nodes.x], other = nodes[pair.nodes.w];
    bool may_bear = own.body != other.body && own.collider + other.collider == 0 && !takes_short_steps(pair.nodes);
    return may_bear ? min(pair.clearance, STEADY_ACCELERATION * pow(max(clock.step, LEAST_STEP), 2)) : pair.clearance;
}

// A spring that matched a very stiff body would hide its rigid motions from the solve: it would stick where it should slide.
const float MOST_INERTIAS = 500;

float usual_firmness(uint node) {
    float inertia = 1 / (nodes[node].mobility * clock.step * clock.step);
    return 6 * inertia + min(0.2 * nodes[node].elasticity, MOST_INERTIAS * inertia);
}

// Beyond this, pairs that ask for the impossible would only spoil the solve.
float most_firmness() {
    return 300 * extremes.heaviest / (clock.step * clock.step) + 10 * extremes.stiffest;
}
