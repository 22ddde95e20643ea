// One invocation gives a cell's particles to its 3³ nodes. Summing them first spares most atomic additions, and fixed
// point makes the sums the same in any order.
#version 450
#include <passflow/each.glsl>
#include "stencil.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Gradients { mat3x4 gradients[]; };
readonly buffer CellTiles { uint cell_tiles[]; };
readonly buffer Heads { uint heads[]; };
readonly buffer Links { uint links[]; };
// As in `bin.comp`.
readonly buffer Bounds { vec4 bounds; };
// Momentum, and mass in `w`.
buffer Nodes { ivec4 nodes[]; };
// Whether the velocities are changes of them, which come without the mass.
layout(constant_id = 0) const bool ARE_CHANGES = false;

void each(uint cell) {
    uint next = heads[cell];
    if (next == 0) return;
    ivec4 sums[27];
    [[unroll]] for (int at = 0; at < 27; at++) sums[at] = ivec4(0);
    float per_mass = PASSFLOW_SUM_UNIT / bounds.x, per_speed = 1 / (ARE_CHANGES ? bounds.z : bounds.y);
    int biases = 0;
    for (; next != 0; next = links[next - 1]) {
        vec4 position = positions[next - 1];
        Spline spline = spline_at(position.xyz);
        mat3 slopes = mat3(gradients[next - 1]) * (sparse_grid.cell_size * per_speed), weights = spline.weights;
        vec3 first = velocities[next - 1].xyz * per_speed - slopes * spline.offset;
        [[unroll]] for (int row = 0; row < 9; row++) {
            vec3 velocity = first + (row / 3) * slopes[2] + (row % 3) * slopes[1];
            float weight = position.w * per_mass * weights[row / 3].z * weights[row % 3].y;
            [[unroll]] for (int x = 0; x < 3; x++) {
                sums[3 * row + x] += floatBitsToInt(weight * weights[x].x * vec4(velocity, 1) + ROUNDING_BIAS);
                velocity += slopes[0];
            }
        }
        biases += floatBitsToInt(ROUNDING_BIAS);
    }
    uint indices[27] = passflow_stencil(passflow_node_at(cell_tiles[cell / PASSFLOW_TILE_NODES], cell));
    [[unroll]] for (int at = 0; at < 27; at++) {
        [[unroll]] for (int k = 0; k < 3; k++) atomicAdd(nodes[indices[at]][k], sums[at][k] - biases);
        if (!ARE_CHANGES) atomicAdd(nodes[indices[at]].w, sums[at].w - biases);
    }
}
