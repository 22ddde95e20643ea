// One invocation sums the forces of a node's springs, and their stiffness if it moved alone.
#version 450
#include <passflow/each.glsl>
#include "../linear/block.glsl"
#include "spring.glsl"
#include "uses.glsl"

readonly buffer Pairs { Pair pairs[]; };
readonly buffer Springs { Spring springs[]; };
writeonly buffer Forces { vec4 forces[]; };
writeonly buffer Blocks { float blocks[]; };

void each(uint node) {
    vec3 force = vec3(0);
    mat3 block = mat3(0);
    UNROLLED(at, use_starts[node], use_starts[node + 1], 1, {
        Pair pair = pairs[uses[at] / 4];
        Linearised part = respond(springs[uses[at] / 4], pair.normal, pair.anchor);
        float weight = mask * pairs[uses[at] / 4].weights[uses[at] % 4];
        force += weight * part.force;
        block += abs(weight) * part.spring;
    })
    forces[node] = vec4(force, 0);
    STORE_BLOCK(blocks, node, block);
}
