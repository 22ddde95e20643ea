// One invocation gathers the matrix block of an edge from the tets around it.
#version 450
#include <passflow/matrix3.glsl>
#include <passflow/quaternion.glsl>
#include "../implicit/assemble_links.glsl"
#include "stiffness.glsl"

readonly buffer Stiffnesses { Stiffness stiffnesses[]; };

mat3 block_of(uint term) {
    uint tet = term / 16, first = term / 4 % 4, second = term % 4;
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
