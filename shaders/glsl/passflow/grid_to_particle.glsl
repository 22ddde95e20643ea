// G2P from a sparse grid. Bind it with `GridVelocities::bind`.
#ifndef PASSFLOW_GRID_TO_PARTICLE_GLSL
#define PASSFLOW_GRID_TO_PARTICLE_GLSL
#include "../sparse_grid/stencil.glsl"

readonly buffer PassflowVelocitiesBefore { vec4 passflow_velocities_before[]; };
readonly buffer PassflowNodeVelocities { vec4 passflow_node_velocities[]; };

// The grid where a particle was when it gave the grid its velocity.
struct GridSample {
    vec3 velocity;
    // Of that, as APIC has it.
    mat3 gradient;
    // The velocity before the particles' changes and the nodes' update, which FLIP needs.
    vec3 before;
};

GridSample grid_to_particle(vec3 position) {
    Spline spline = spline_at(position);
    uint indices[27] = passflow_stencil(spline.first);
    // Measured from the middle node's, a fast particle's gradient keeps its digits.
    vec3 middle = passflow_node_velocities[indices[13]].xyz, mean = vec3(0);
    vec3 middle_before = passflow_velocities_before[indices[13]].xyz, before = vec3(0);
    mat3 moments = mat3(0), weights = spline.weights;
    [[unroll]] for (int row = 0; row < 9; row++) {
        float weight = weights[row / 3].z * weights[row % 3].y;
        vec3 along[3];
        [[unroll]] for (int x = 0; x < 3; x++) {
            along[x] = weights[x].x * (passflow_node_velocities[indices[3 * row + x]].xyz - middle);
            before += weight * weights[x].x * (passflow_velocities_before[indices[3 * row + x]].xyz - middle_before);
        }
        vec3 sum = weight * (along[0] + along[1] + along[2]);
        mean += sum, moments += mat3(weight * (along[2] - along[0]), (row % 3 - 1) * sum, (row / 3 - 1) * sum);
    }
    mat3 gradient = (moments - outerProduct(mean, spline.offset - 1)) * (4 / sparse_grid.cell_size);
    return GridSample(middle + mean, gradient, middle_before + before);
}

#endif
