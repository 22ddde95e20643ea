// One invocation makes a body of a layer feel what stands on it: the impulses that it has given and
// not taken, and the inertia.
#version 450
#define DOWNWARD
#include "load.glsl"
#include "manifold.glsl"
#include "one_group.glsl"

readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Unhindered { Motion unhindered[]; };
readonly buffer Layers { uvec2 layers[]; };
readonly buffer Stacked { uint stacked[]; };
readonly buffer Depth { uint depth; };
STAGED buffer Motions { Motion motions[]; };
STAGED buffer Loads { Load loads[]; };

#include "articulated.glsl"
#include "gather.glsl"
#include "rounds.glsl"
#include "supports.glsl"
#include "sweep.glsl"

void visit(uint body, uint) {
    if (rounds[roots[body]] < done) loads[body].is_swept = 0;
    if (loads[body].is_swept == 0) return;
    Spatial inertia = inertia_of(bodies[body]);
    Motion motion = motions[body], owed = unfelt_impulse(body, unhindered[body], motion);
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        Entry entry = entries[at];
        if (is_collider(entry.partner) || !is_held_by(entry.partner, Entry(body, entry.manifold))) continue;
        Load rider = loads[entry.partner];
        Elimination held = eliminated(entry.partner, rider, entry.manifold);
        vec3 between = bodies[entry.partner].position - bodies[body].position;
        Spatial felt = sum_of(scaled(held.inertia, 1 - rider.welded), scaled(rider.inertia, rider.welded));
        inertia = sum_of(inertia, inertia_about(felt, between));
        add(owed, Motion(held.impulse.linear, held.impulse.angular + cross(between, held.impulse.linear)), -1);
    }
    add(motion, solve(factorise(inertia), owed), 1);
    motions[body] = motion, loads[body].inertia = inertia;
}
