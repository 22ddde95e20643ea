// One invocation adds a particle's volume and momentum to the faces around it.
#version 450
#include <passflow/each.glsl>
#include <passflow/mac_grid.glsl>
#include "sums.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer TopSpeed { float top_speed; };
#ifdef AFFINE
// Each component's gradient per cell.
readonly buffer Gradients { vec4 gradients[][3]; };
#endif
buffer Volumes { ivec4 volumes[]; };
buffer Momenta { ivec4 momenta[]; };

void add(uvec4 slots, int axis, vec4 volume, vec4 speed) {
    vec4 share_of_range = speed * (1 / momentum_range(top_speed));
    for (int k = 0; k < 4; k++) {
        // Weighting by the rounded volume keeps a uniform flow exact on faces that get very little.
        int rounded = to_fixed(volume[k], VOLUME_RANGE);
        atomicAdd(volumes[slots[k]][axis], rounded);
        atomicAdd(momenta[slots[k]][axis], to_fixed(from_fixed(rounded, VOLUME_RANGE) * share_of_range[k], 1));
    }
}

void scatter(uint i, vec4 position, int axis) {
    Stencil stencil = face_stencil(grid_place(position.xyz), axis);
    mat2x4 volume = stencil_weights(stencil) * cells_in(position.w);
    vec3 gradient = vec3(0);
#ifdef AFFINE
    gradient = gradients[i][axis].xyz;
#endif
    vec4 speed = velocities[i][axis] - dot(gradient, stencil.share) + vec4(0, gradient.xy, gradient.x + gradient.y);
    add(stencil.low, axis, volume[0], speed);
    add(stencil.high, axis, volume[1], speed + gradient.z);
}

void each(uint i) {
    vec4 position = positions[i];
    scatter(i, position, 0);
    scatter(i, position, 1);
    scatter(i, position, 2);
}
