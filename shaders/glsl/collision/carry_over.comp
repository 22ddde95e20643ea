// One invocation ends a step for a pair: it counts it, and sets what the next step starts from.
#version 450
#include <passflow/each.glsl>
#include "make_spring.glsl"
#include "turning.glsl"

buffer Pairs { Pair pairs[]; };
// For each body.
buffer Contacts { uint contacts[]; };
// For each node, the bits of the most that a pair's force would press its spring, over the `aimed_depth`.
buffer Depths { uint depths[]; };
// Whether the step has had an implicit solve.
layout(push_constant) uniform Constants { uint was_solved; };

// In thicknesses a second.
const float PARTING_SPEED = 10;

void each(uint index) {
    Pair pair = pairs[index];
    if (is_pull(pair)) return;
    pairs[index].clearance = min(pair.clearance + PARTING_SPEED * clock.step * pair.thickness, pair.thickness);
    Spring spring = pair.gap == FAR ? Spring(vec3(0), 0, 0, 0, 0, 0) : spring_of(pair);
    Strain strain = Strain(spring.depth, spring.stretch, spring.held);
    if (takes_short_steps(pair.nodes)) {
        if (was_solved != 0) pairs[index].force += spring.stiffness * push_of(pair, strain);
        // Short steps find their own force in each step.
        pairs[index].pressure = 0, strain = strain_after(pair, RELATIVE(paths, pair));
    } else if (!(spring.depth > 0)) {
        pairs[index].force = vec3(0);
    }
    pairs[index].anchor = strain.depth > 0 ? strain.held * strain.stretch + slip_of_turn(pair) : vec3(0);
    if (!(max(spring.depth, strain.depth) > 0)) return;
    uint collider = nodes[pair.nodes.x].collider + nodes[pair.nodes.w].collider;
    uint first = nodes[pair.nodes.x].body, second = nodes[pair.nodes.w].body;
    if (collider == 0) atomicAdd(contacts[first], 1);
    if (collider == 0 && second != first) atomicAdd(contacts[second], 1);
    for (int corner = 0; corner < 4; corner++) {
        atomicMax(depths[pair.nodes[corner]], floatBitsToUint(max(spring.depth, 0) / aimed_depth(pair)));
    }
}
