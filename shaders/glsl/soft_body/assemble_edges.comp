// One invocation gathers the matrix block of an edge from the tets around it.
#version 450
#include <passflow/each.glsl>
#include <passflow/matrix3.glsl>
#include <passflow/quaternion.glsl>
#include "../linear/block.glsl"
#include "stiffness.glsl"

struct Edge { uint first_tet; uint end_tet; uint slot; uint mirror_slot; };

readonly buffer Edges { Edge edges[]; };
// Each is 16 · tet + 4 · the edge's first corner + its second.
readonly buffer EdgeTets { uint edge_tets[]; };
readonly buffer Stiffnesses { Stiffness stiffnesses[]; };
writeonly buffer Entries { float entries[]; };

// The slot in a pinned vertex's row.
const uint NO_SLOT = ~0u;

mat3 block_of(uint tet, uint first, uint second) {
    vec3 a = stiffnesses[tet].gradients[first].xyz, b = stiffnesses[tet].gradients[second].xyz;
    vec4 x = stiffnesses[tet].stretch_diagonal_and_straight_x;
    vec4 y = stiffnesses[tet].stretch_off_and_straight_y;
    vec4 z = stiffnesses[tet].crossed_and_straight_z;
    mat3 block = matrixCompMult(symmetric_matrix(x.xyz, y.xyz), outerProduct(a, b))
               + matrixCompMult(symmetric_matrix(vec3(0), z.xyz), outerProduct(b, a))
               + diagonal_matrix(symmetric_matrix(vec3(0), vec3(x.w, y.w, z.w)) * (a * b));
    mat3 u = quaternion_to_matrix(stiffnesses[tet].rotation);
    return u * block * transpose(u);
}

void each(uint index) {
    Edge edge = edges[index];
    mat3 block = mat3(0);
    for (uint at = edge.first_tet; at < edge.end_tet; at++) {
        uint code = edge_tets[at];
        block += block_of(code / 16, code / 4 % 4, code % 4);
    }
    if (edge.slot != NO_SLOT) STORE_BLOCK(entries, edge.slot, block);
    if (edge.mirror_slot != NO_SLOT) STORE_BLOCK(entries, edge.mirror_slot, transpose(block));
}
