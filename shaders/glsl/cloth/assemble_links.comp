// One invocation gathers the matrix block between two vertices, from their triangles and hinges.
#version 450
#include "../implicit/assemble_links.glsl"

readonly buffer Blocks { float blocks[]; };
readonly buffer Gradients { vec4 gradients[]; };

// The terms of `Term` in `newton.rs`.
mat3 block_of(uint term) {
    if (term % 2 == 1) return outerProduct(gradients[term / 8].xyz, gradients[term / 32 * 4 + term / 2 % 4].xyz);
    mat3 block = LOAD_BLOCK(blocks, term / 4);
    return term % 4 == 0 ? block : transpose(block);
}
