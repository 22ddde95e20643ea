// One invocation finds where a vertex is on its edge, its normal and its velocity.
#version 450
#include <passflow/each.glsl>
#include "words.glsl"

readonly buffer Edges { uint edges[]; };
readonly buffer Field { int field[]; };
readonly buffer Momenta { ivec4 momenta[]; };
readonly buffer TopSpeed { float top_speed; };
writeonly buffer Positions { vec4 positions[]; };
writeonly buffer Normals { vec4 normals[]; };
writeonly buffer Velocities { vec4 velocities[]; };

// Keeps a vertex off the ends of its edge, where triangles would have no area.
const float END = 0.02;

// The cube root of the kernel is nearly straight, so it interpolates without terraces.
float height_at(ivec3 voxel) {
    return pow(max(from_fixed(field[voxel_index(voxel)], FIELD_RANGE), 1e-9) / LEVEL, 1.0 / 3) - 1;
}

vec3 slope_at(ivec3 voxel) {
    vec3 slope;
    for (int axis = 0; axis < 3; axis++) slope[axis] = field[voxel_index(voxel + AXES[axis])] - field[voxel_index(voxel - AXES[axis])];
    return slope;
}

vec3 velocity_at(vec3 place) {
    Stencil stencil = corner_stencil(place);
    mat2x4 weights = stencil_weights(stencil) + 1e-3;
    vec4 sum = vec4(0);
    for (int k = 0; k < 4; k++) sum += weights[0][k] * vec4(momenta[stencil.low[k]]) + weights[1][k] * vec4(momenta[stencil.high[k]]);
    return sum.xyz / max(sum.w, 1e-3) * momentum_range(top_speed) / FIELD_RANGE;
}

void each(uint vertex) {
    uint edge = edges[vertex];
    ivec3 along = ivec3(equal(uvec3(0, 1, 2), uvec3(edge / 32 % 4))), from = first_voxel(edge / 128) + ivec3(edge % 32, 0, 0);
    float start = height_at(from), drop = start - height_at(from + along);
    float share = clamp(drop == 0 ? 0.5 : start / drop, END, 1 - END);
    float index = dot(from, along), to_high_wall = dot(high_walls(), along) - index;
    bool is_at_low_wall = index < FIRST_VOXEL && (start > 0 || share < LOW_WALL - index);
    bool is_at_high_wall = index == dot(last_voxel(), along) && (start > drop || share > to_high_wall);
    vec3 outward = -mix(slope_at(from), slope_at(from + along), share);
    // In a sheet one voxel thick the slopes of its two sides cancel, but the edge's own does not.
    float own = 2.0 * (field[voxel_index(from)] - field[voxel_index(from + along)]);
    if (dot(outward, along) * own <= 0) outward += along * (own - dot(outward, along));
    if (is_at_low_wall) share = LOW_WALL - index, outward = -along;
    if (is_at_high_wall) share = to_high_wall, outward = along;

    vec3 place = (from + share * along) / VOXELS_PER_CELL;
    positions[vertex] = vec4(grid.origin + grid.cell_size * place, 0);
    normals[vertex] = vec4(normalize(outward), 0);
    velocities[vertex] = vec4(velocity_at(place), 0);
}
