// One invocation ends a step for a pair: it counts it, and sets what the next step starts from.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "../stepping/travel.glsl"
#include "node.glsl"
#include "pair.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Travels { Travel travels[]; };
readonly buffer Paths { vec4 paths[]; };
buffer Pairs { Pair pairs[]; };
// For each body.
buffer Contacts { uint contacts[]; };
// For each node, the bits of its deepest pair's depth, in clearances.
buffer Depths { uint depths[]; };

// Whether short substeps have started each pair's force.
layout(push_constant) uniform Constants { uint has_substeps; };

// In thicknesses a second.
const float PARTING_SPEED = 10;

void each(uint index) {
    Pair pair = pairs[index];
    if (is_pull(pair)) return;
    Strain strain = strain_after(pair, RELATIVE(paths, pair));
    uint collider = nodes[pair.nodes.x].collider + nodes[pair.nodes.w].collider;
    // A rounded collider's surface turns about its nodes, which their paths do not show.
    vec3 turn = collider != 0 && strain.depth > 0 ? turn_of(travels[collider - 1]) * (clock.end - clock.start) : vec3(0);
    pairs[index].anchor = strain.held * strain.stretch - cross(turn, pair.normal) * rounding_of(pair.nodes);
    pairs[index].clearance = min(pair.clearance + PARTING_SPEED * clock.step * pair.thickness, pair.thickness);
    vec3 of_spring = strain.depth > 0 ? push_of(pair, strain) * (pair.pressure / strain.depth) : vec3(0);
    pairs[index].force = has_substeps != 0 ? pair.force + of_spring : of_spring;
    if (!(strain.depth > 0)) return;
    uint first = nodes[pair.nodes.x].body, second = nodes[pair.nodes.w].body;
    if (collider == 0) atomicAdd(contacts[first], 1);
    if (collider == 0 && second != first) atomicAdd(contacts[second], 1);
    for (int corner = 0; corner < 4; corner++) {
        atomicMax(depths[pair.nodes[corner]], floatBitsToUint(strain.depth / pair.clearance));
    }
}
