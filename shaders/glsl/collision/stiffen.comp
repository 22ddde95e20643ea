// One invocation sets a pair's multiplier to the force that the linear solve predicts, and makes its
// nodes firmer if its spring is too soft for that.
#version 450
#include <passflow/each.glsl>
#include "../implicit/line_search.glsl"
#include "firmness.glsl"
#include "spring.glsl"
#include "turning.glsl"

buffer Pairs { Pair pairs[]; };
readonly buffer Pressed { uint pressed[]; };
readonly buffer Springs { Spring springs[]; };
readonly buffer Changes { vec4 changes[]; };
// Positive floats, which are ordered as their bits are.
buffer Firmness { uint firmness[]; };

const float MOST_GROWTH = 8;
// In clearances. A spring takes up this much itself, and its multiplier then rests. Pairs are redundant, and would fight over less.
const float ALLOWED = 0.2;

void each(uint i) {
    Pair pair = pairs[pressed[i]];
    Spring spring = springs[pressed[i]];
    vec3 change = RELATIVE(changes, pair), turn = slip_of_turn(pair);
    vec3 last = pair.pressure * pair.normal - spring.stiffness * (pair.anchor - turn);
    vec3 force = next_multiplier(last, respond(spring, pair.normal, pair.anchor), change, search.found);
    vec4 given = within_cone(force, pair.normal, pair.friction);
    if (!takes_short_steps(pair.nodes)) pairs[pressed[i]].force = given.w * pair.normal + given.xyz;
    float depth = spring.depth - dot(pair.normal, change), allowed = ALLOWED * pair.clearance;
    vec3 slip = spring.stretch - pair.anchor + turn + change;
    if (is_pull(pair) || spring.depth <= 0 || abs(depth - spring.shift) > allowed) pairs[pressed[i]].pressure = given.w;
    if (length(cross(slip, pair.normal)) > allowed) pairs[pressed[i]].anchor = turn - given.xyz / max(spring.stiffness, 1e-30);

    float aimed = aimed_depth(pair);
    if (is_pull(pair) || spring.depth <= 0 || !(depth > TOO_SOFT * aimed)) return;
    float wanted = 2 * spring.stiffness * min(depth / aimed, MOST_GROWTH);
    uint bits = floatBitsToUint(min(wanted, most_firmness()));
    for (int corner = 0; corner < 4; corner++) {
        if (pair.weights[corner] != 0) atomicMax(firmness[pair.nodes[corner]], bits);
    }
}
