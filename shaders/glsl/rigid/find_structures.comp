// One invocation tells its island how a body is held up.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "manifold.glsl"
#include "structure.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Motions { Motion motions[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer VelocityResiduals { Motion velocity_residuals[]; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Roots { uint roots[]; };
buffer Structures { Structure structures[]; };

#include "carriers.glsl"
#include "supports.glsl"

// A load passes through a light support as slowly as through so many layers, times the root of their masses' ratio.
const float LAYERS_OF_RATIO = 2;
// In what gravity adds in a step.
const float SLOW = 1;
// Cosines of the angle from the upright.
const vec2 SLANTS = vec2(0.25, 0.95);
// In thicknesses. Faces with no wider a gap lie flat on each other, as those of a leaning wall do.
const float FLAT = 0.1;

bool is_pressed(uint index) {
    bool presses = false;
    for (uint i = 0; i < manifolds[index].count; i++) presses = presses || manifolds[index].points[i].impulse != vec3(0);
    return presses;
}

bool is_wedge(uint index) {
    vec2 bounds = SLANTS * length(clock.gravity);
    float rise = abs(dot(clock.gravity, manifolds[index].normal));
    if (rise <= bounds.x || rise >= bounds.y) return false;
    bool is_flat = manifolds[index].count >= 3;
    for (uint i = 0; i < manifolds[index].count; i++) is_flat = is_flat && manifolds[index].points[i].gap < FLAT * manifolds[index].thickness;
    return !is_flat && is_pressed(index);
}

void each(uint body) {
    uint root = roots[body], supports = 0, wedges = 0, presses = 0;
    float ratio = 1;
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        Entry entry = entries[at];
        presses += uint(is_pressed(entry.manifold));
        if (is_collider(entry.partner)) continue;
        if (entry.partner > body) wedges += uint(is_wedge(entry.manifold));
        if (is_held_by(body, entry)) supports++, ratio = max(ratio, bodies[entry.partner].inverse_mass / bodies[body].inverse_mass);
    }
    atomicAdd(structures[root].bodies, 1);
    if (wedges > 0) atomicAdd(structures[root].wedges, wedges);
    vec3 fall = clock.gravity * clock.step;
    bool is_moving = distance(velocities[body].xyz, carried_motion(body).linear) > SLOW * length(fall);
    if (heights[body] == 0) {
        if (!is_moving && presses > 1) atomicAdd(structures[root].spanning, 1), atomicOr(structures[root].has_cycles, 1);
        return;
    }
    atomicMax(structures[root].depth, heights[body] + uint(LAYERS_OF_RATIO * sqrt(min(ratio, 1e6))));
    if (!is_in_column(body)) atomicOr(structures[root].has_braces, 1);
    if (supports > 1) atomicOr(structures[root].has_cycles, 1);
    if (is_moving) atomicOr(structures[root].is_moving, 1);
    atomicAdd(structures[root].unfelt, int(round(1000 * clamp(dot(velocity_residuals[body].linear, fall) / dot(fall, fall), -0.2, 0.2))));
}
