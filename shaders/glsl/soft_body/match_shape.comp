// One invocation pulls a tet toward its rest shape under the rotation that fits best, and then
// toward its rest volume.
#version 450
// The corners 1, 2 and 3 at rest, from the tet's centre.
#define Parameters mat3x4
#include <passflow/constraint.glsl>
#include <passflow/svd.glsl>

float constraint(uint row, vec3 x[4], mat3x4 arms, out vec3 gradients[4]) {
    vec3 rest[4] = vec3[](-(arms[0] + arms[1] + arms[2]).xyz, arms[0].xyz, arms[1].xyz, arms[2].xyz);
    if (row == 1) {
        mat3 sides = mat3(x[1] - x[0], x[2] - x[0], x[3] - x[0]);
        float at_rest = determinant(mat3(rest[1] - rest[0], rest[2] - rest[0], rest[3] - rest[0]));
        mat3 others = cofactor(sides) / at_rest;
        gradients = vec3[](-(others[0] + others[1] + others[2]), others[0], others[1], others[2]);
        return determinant(sides) / at_rest - 1;
    }

    vec3 centre = (x[0] + x[1] + x[2] + x[3]) / 4;
    mat3 overlap = mat3(0);
    float size = 0, miss = 0;
    for (uint i = 0; i < 4; i++) overlap += outerProduct(x[i] - centre, rest[i]), size += dot(rest[i], rest[i]);
    Svd parts = svd(overlap / size);
    mat3 rotation = parts.u * transpose(parts.v);
    vec3 mean = vec3(0);
    for (uint i = 0; i < 4; i++) gradients[i] = x[i] - centre - rotation * rest[i], mean += gradients[i] / 4;
    for (uint i = 0; i < 4; i++) gradients[i] -= mean, miss += dot(gradients[i], gradients[i]) / size;
    // Scaled to be the size of the strain.
    miss = sqrt(3 * miss);
    for (uint i = 0; i < 4; i++) gradients[i] *= 3 / (size * max(miss, 1e-12));
    return miss;
}
