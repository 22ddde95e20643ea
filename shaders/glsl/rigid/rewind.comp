// One invocation starts a body that has just joined a stack from its last velocity. With no warm start,
// ordinary dynamics leaves it a wobble that would throw off a tall load. It keeps that change as a velocity residual.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "structure.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer HeightsBefore { uint heights_before[]; };
readonly buffer Roots { uint roots[]; };
readonly buffer Structures { Structure structures[]; };
readonly buffer Heights { uint heights[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Spins { vec4 spins[]; };
buffer Motions { Motion motions[]; };

void each(uint body) {
    bool is_wobble = distance(motions[body].linear, velocities[body].xyz) < length(clock.gravity) * clock.step;
    bool has_joined = heights_before[body] == 0 && heights[body] > 0 && structures[roots[body]].has_cycles == 0;
    if (has_joined && is_wobble) motions[body] = Motion(velocities[body].xyz, spins[body].xyz);
}
