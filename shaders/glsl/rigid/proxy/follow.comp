// One invocation corrects a body's motion as that of its corners has been.
#version 450
#include <passflow/each.glsl>
#include "../../stepping/clock.glsl"
#include "corners.glsl"

readonly buffer Whole { Clock whole; };
readonly buffer CornerShifts { mat4 corner_shifts[]; };
readonly buffer CornerVelocities { mat4 corner_velocities[]; };
// As in `carry.comp`.
readonly buffer Excesses { Motion excesses[][2]; };
buffer Carried { Motion carried[]; };
writeonly buffer Means { Motion means[]; };
buffer Positions { vec4 positions[]; };
buffer Rotations { vec4 rotations[]; };
buffer Velocities { vec4 velocities[]; };
buffer Spins { vec4 spins[]; };

void each(uint body) {
    Motion mean = carried[body];
    add(mean, excesses[body][0], 1 / whole.step);
    means[body] = mean;
    // The force of an impact does not last, so the shorter the last step was, the less of it is carried on.
    add(carried[body], excesses[body][1], 1 / whole.step);

    if (corner_shifts[body] == mat4(0)) return;
    Motion shift = fitted_to(arms[body], corner_shifts[body]), change = fitted_to(arms[body], corner_velocities[body]);
    positions[body].xyz += shift.linear;
    rotations[body] = normalize(turned(rotations[body], shift.angular));
    velocities[body].xyz += change.linear, spins[body].xyz += change.angular;
}
