// One invocation pushes those of a slot's faces that the surface crosses, by its mean curvature.
#version 450
#include <passflow/each_slot.glsl>
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Distances { float distances[]; };
readonly buffer Fullness { float fullness[]; };
readonly buffer Mobilities { vec4 mobilities[]; };
buffer Velocities { vec4 velocities[]; };
// Over the density, in m³/s².
layout(push_constant) uniform Constants { float tension; };

// Per cell: that of the smallest drop which the grid can show.
const float MOST_CURVATURE = 2;

float at(ivec3 cell) {
    return fullness[grid_slot(min(cell, grid.cells - 1))];
}

// Of the contour through a cell's centre, per cell. A drop's is positive.
float curvature_at(ivec3 cell) {
    vec3 slope;
    mat3 second;
    for (int a = 0; a < 3; a++) {
        ivec3 one = AXES[a], other = AXES[(a + 1) % 3];
        slope[a] = (at(cell + one) - at(cell - one)) / 2;
        second[a][a] = at(cell + one) + at(cell - one) - 2 * at(cell);
        second[a][(a + 1) % 3] = second[(a + 1) % 3][a] = (at(cell + one + other) + at(cell - one - other) - at(cell + one - other) - at(cell - one + other)) / 4;
    }
    float steepness = max(length(slope), 1e-3);
    vec3 normal = slope / steepness;
    return clamp((dot(normal, second * normal) - second[0][0] - second[1][1] - second[2][2]) / steepness, -MOST_CURVATURE, MOST_CURVATURE);
}

void each(ivec3 cell, uint slot) {
    for (int axis = 0; axis < 3; axis++) {
        float own = distances[slot], other = distances[grid_slot(cell - AXES[axis])];
        if (mobilities[slot][axis] == 0 || own < 0 == other < 0) continue;
        float curvature = mix(curvature_at(cell), curvature_at(cell - AXES[axis]), own / (own - other));
        velocities[slot][axis] += (own < 0 ? 1 : -1) * mobilities[slot][axis] * tension * curvature * clock.kick / (grid.cell_size * grid.cell_size);
    }
}
