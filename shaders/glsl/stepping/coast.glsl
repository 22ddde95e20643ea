// How a vertex moves when nothing acts on it.
#include "clock.glsl"

readonly buffer ClockBlock { Clock clock; };

// With drag, a step's new velocity v' obeys  (factor · v' − (factor − x) · v) / step = force / mass,
// where x is `damping` times the step. This factor makes that exact under a steady force.
float drag_factor(float x) {
    return x < 0.1 ? 1 + x * (0.5 + x / 12) : x / (1 - exp(-x));
}

// The same bits in every kernel, so that a step which changes nothing leaves the velocity alone.
// The least bias would add up over thousands of steps a second.
vec3 coast(vec3 residue, vec3 velocity) {
    precise vec3 moved = residue + clock.step * velocity;
    return moved;
}
