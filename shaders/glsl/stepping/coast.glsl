// How a vertex moves when nothing acts on it.
#include "clock.glsl"

readonly buffer ClockBlock { Clock clock; };

// Implicit drag divides a velocity by one plus this, so that it decays exactly exponentially.
float drag_growth(float damping) {
    float x = min(damping * clock.step, 20);
    return x < 0.01 ? x * (1 + x / 2) : exp(x) - 1;
}

// The same bits in every kernel, so that a step which changes nothing leaves the velocity alone.
// The least bias would add up over thousands of steps a second.
vec3 coast(vec3 residue, vec3 velocity) {
    precise vec3 moved = residue + clock.step * velocity;
    return moved;
}
