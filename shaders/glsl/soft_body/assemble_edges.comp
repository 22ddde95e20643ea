// One invocation gathers the matrix block of an edge from the tets around it.
#version 450
#include <passflow/matrix3.glsl>
#include <passflow/quaternion.glsl>
#include "../implicit/assemble_links.glsl"
#include "element.glsl"
#include "stiffness.glsl"

readonly buffer Stiffnesses { Stiffness stiffnesses[]; };
#ifdef ANISOTROPIC
readonly buffer Anisotropies { mat3x4 anisotropies[]; };
#endif

vec3 gradient_at(uint index, uint node) {
#ifdef QUADRATIC
    vec4 linear[4] = stiffnesses[index].gradients;
    return mat4x3(linear[0].xyz, linear[1].xyz, linear[2].xyz, linear[3].xyz) * slopes(node, point_of(linear));
#else
    return stiffnesses[index].gradients[node].xyz;
#endif
}

mat3 block_at(uint index, vec3 a, vec3 b) {
    vec4 x = stiffnesses[index].stretch_diagonal_and_straight_x;
    vec4 y = stiffnesses[index].stretch_off_and_straight_y;
    vec4 z = stiffnesses[index].crossed_and_straight_z;
    vec3 straight = vec3(x.w, y.w, z.w), crossed = z.xyz;
#ifdef QUADRATIC
    // This matrix only preconditions, and must be definite.
    vec3 negative_twist = min(straight - crossed, 0);
    straight -= negative_twist / 2, crossed += negative_twist / 2;
#endif
    mat3 block = matrixCompMult(symmetric_matrix(x.xyz, y.xyz), outerProduct(a, b))
               + matrixCompMult(symmetric_matrix(vec3(0), crossed), outerProduct(b, a))
               + diagonal_matrix(symmetric_matrix(vec3(0), straight) * (a * b));
#ifdef ANISOTROPIC
    block += anisotropic_block(Anisotropy(anisotropies[index]), a, b);
#endif
    mat3 u = quaternion_to_matrix(stiffnesses[index].rotation);
    return u * block * transpose(u);
}

mat3 block_of(uint term) {
    uint element = term / (NODES * NODES), first = term / NODES % NODES, second = term % NODES;
    mat3 block = mat3(0);
    for (uint point = 0; point < POINTS; point++) {
        uint index = POINTS * element + point;
        block += block_at(index, gradient_at(index, first), gradient_at(index, second));
    }
    return block;
}
