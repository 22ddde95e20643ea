// One invocation gives a body a substep of the force and the torque that other solvers put on it.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "body.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Pushes { Motion pushes[]; };
buffer Motions { Motion motions[]; };

void each(uint i) {
    Motion motion = motions[i];
    add(motion, response_to(mobility_of(bodies[i]), pushes[i]), clock.step);
    motions[i] = motion;
}
