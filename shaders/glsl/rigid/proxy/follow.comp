// One invocation corrects a body's motion as that of its corners has been.
#version 450
#include <passflow/each.glsl>
#include "../../stepping/clock.glsl"
#include "corners.glsl"

readonly buffer Whole { Clock whole; };
// Where the corners were before the bodies' own step.
readonly buffer Starts { mat4 starts[]; };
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

// As a share of the speed.
const float LEAST_BOUNCE = 0.02;

// A body that has bounced within its own step is faster than its path shows. Moving it further that way
// only makes the bounce earlier, as on a tablecloth, and must not add to its speed.
mat4 less_bounce(uint body, mat4 changes, vec3 force) {
    mat4 corners = arms[body], ahead = moves_of(corners, Motion(velocities[body].xyz, spins[body].xyz));
    for (int i = 0; i < 4; i++) ahead[i].xyz -= (positions[body].xyz + corners[i].xyz - starts[body][i].xyz) / whole.step;
    ahead = moves_of(corners, fitted_to(corners, ahead));
    float along = 0, squared = 0;
    for (int i = 0; i < 4; i++) along += dot(ahead[i].xyz, changes[i].xyz) / 4, squared += dot(ahead[i], ahead[i]) / 4;
    // Forces and rounding alone can put it so far ahead.
    float least = (length(whole.gravity) + length(force) / (4 * corners[0].w)) * whole.step + 1e-6 * length(positions[body].xyz) / whole.step;
    return sqrt(squared) > least + LEAST_BOUNCE * length(velocities[body].xyz) ? changes - ahead * clamp(along / squared, 0, 1) : changes;
}

void each(uint body) {
    Motion mean = carried[body];
    vec3 before = mean.linear;
    add(mean, excesses[body][0], 1 / whole.step);
    means[body] = mean;
    // The force of an impact does not last, so the shorter the last step was, the less of it is carried on.
    add(carried[body], excesses[body][1], 1 / whole.step);

    if (corner_shifts[body] == mat4(0)) return;
    mat4 changes = less_bounce(body, corner_velocities[body], before);
    // Nor does the force of that last.
    if (changes != corner_velocities[body]) carried[body] = STILL;
    Motion shift = fitted_to(arms[body], corner_shifts[body]), change = fitted_to(arms[body], changes);
    positions[body].xyz += shift.linear;
    rotations[body] = normalize(turned(rotations[body], shift.angular));
    velocities[body].xyz += change.linear, spins[body].xyz += change.angular;
}
