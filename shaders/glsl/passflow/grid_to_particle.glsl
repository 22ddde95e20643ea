// G2P from a sparse grid. Bind it with `GridVelocities::bind`.
#ifndef PASSFLOW_GRID_TO_PARTICLE_GLSL
#define PASSFLOW_GRID_TO_PARTICLE_GLSL
#include "../sparse_grid/stencil.glsl"

readonly buffer PassflowNodeVelocities { vec4 passflow_node_velocities[]; };

// The grid's `velocity` where a particle was when it gave the grid its own, and APIC's `gradient` of that.
void grid_to_particle(vec3 position, out vec3 velocity, out mat3 gradient) {
    Spline spline = spline_at(position);
    uint indices[27] = passflow_stencil(spline.first);
    // Measured from the middle node's, a fast particle's gradient keeps its digits.
    vec3 middle = passflow_node_velocities[indices[13]].xyz, mean = vec3(0);
    mat3 moments = mat3(0), weights = spline.weights;
    [[unroll]] for (int row = 0; row < 9; row++) {
        vec3 along[3];
        [[unroll]] for (int x = 0; x < 3; x++) along[x] = weights[x].x * (passflow_node_velocities[indices[3 * row + x]].xyz - middle);
        float weight = weights[row / 3].z * weights[row % 3].y;
        vec3 sum = weight * (along[0] + along[1] + along[2]);
        mean += sum, moments += mat3(weight * (along[2] - along[0]), (row % 3 - 1) * sum, (row / 3 - 1) * sum);
    }
    velocity = middle + mean;
    gradient = (moments - outerProduct(mean, spline.offset - 1)) * (4 / sparse_grid.cell_size);
}

#endif
