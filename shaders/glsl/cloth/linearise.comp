// One invocation finds a triangle's forces, and its membrane's stiffness without the negative part.
#version 450
#include <passflow/each.glsl>
#include "../linear/block.glsl"
#include "corner_forces.glsl"

// For each side, the block between its two ends.
writeonly buffer Blocks { float blocks[]; };

// A least tension, relative to the stiffness. Under it, a smoother's half floats could not tell bending from stretching.
const float LEAST_TENSION = 5e-6;

mat2 without_compression(vec3 stress) {
    float mean = (stress.x + stress.y) / 2, spread = length(vec2(stress.x - mean, stress.z));
    if (mean >= spread) return tensor_of(stress);
    return (tensor_of(stress) - mat2(mean - spread)) * (max(mean + spread, 0) / max(2 * spread, 1e-30));
}

void each(uint index) {
    Triangle triangle = triangles[index];
    Modes modes = modes_of(triangle);
    mat2x3 start = SIDES(triangle, positions), moved = SIDES(triangle, displacement);
    mat2x3 f = deformation_of(triangle, start), change = deformation_of(triangle, moved);
    vec3 growth = strain_change(f, change);
    Response response = respond(modes, strain_of(f) + growth, growth, clock.step);
    vec3 stress = modes.measures * response.stress;
    store_forces(index, triangle, start + moved, stress);

    vec3 stiffness = max(response.stiffness, 0);
    mat2 tension = without_compression(stress) + mat2(LEAST_TENSION * dot(stiffness, vec3(1)));

    // For each corner, the gradient of each mode's strain, scaled by the root of its stiffness.
    mat3x2 shapes = shape_gradients(triangle);
    mat3 gradients[3];
    for (uint corner = 0; corner < 3; corner++) {
        for (uint mode = 0; mode < 3; mode++) {
            gradients[corner][mode] = (f + change) * (tensor_of(modes.measures[mode]) * shapes[corner] * sqrt(stiffness[mode]));
        }
    }
    for (uint side = 0; side < 3; side++) {
        uint from = (side + 1) % 3, to = (side + 2) % 3;
        mat3 block = gradients[from] * transpose(gradients[to]) + mat3(dot(shapes[from], tension * shapes[to]));
        STORE_BLOCK(blocks, 3 * index + side, triangle.area * block);
    }
}
