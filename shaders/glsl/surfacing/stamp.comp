// One invocation adds an exposed particle's kernel to the field, after Yu and Turk (2010). The
// kernel sits amid the neighbours and is stretched as they are. Lengths are in spacings.
#version 450
#include <passflow/each.glsl>
#include <passflow/matrix3.glsl>
#include <passflow/neighbours.glsl>
#include "voxels.glsl"
#include "crowding.glsl"

readonly buffer Exposed { uint exposed[]; };
readonly buffer Positions { vec4 positions[]; };
buffer Field { int field[]; };
layout(push_constant) uniform Constants { float spacing; };

const float RADIUS = 2.3, MOST_STRETCH = 3, SMOOTHING = 0.9;
// With fewer neighbours than this, a particle is a round drop.
const uint FEW = 8;
const float DROP_RADIUS = 1;
// Smoothing pulls the surface in. This many times the crowding's slope puts a flat one back.
const float DILATION = 1;
// A sparse particle stands for more space, up to one over this, which keeps a thin sheet whole.
const float LEAST_CROWDING = 0.4;
// Makes (1 - r²)³ integrate to one over the unit ball.
const float KERNEL_SCALE = 315 / (64 * 3.14159265);

uint neighbours = 0;
float total = 0;
vec3 first_moment = vec3(0);
mat3 second_moment = mat3(0);

void visit(uint, vec3 offset) {
    float share = length(offset) / grid_scale.radius, weight = 1 - share * share * share;
    offset /= spacing;
    neighbours += 1, total += weight, first_moment += weight * offset;
    second_moment += outerProduct(weight * offset, offset);
}

// `centre` and `radii` are in voxels.
void stamp(vec3 centre, mat3 axes, vec3 radii, float height) {
    mat3 spans = axes * diagonal_matrix(radii), to_ball = diagonal_matrix(1 / radii) * transpose(axes);
    vec3 reach = sqrt(spans[0] * spans[0] + spans[1] * spans[1] + spans[2] * spans[2]);
    ivec3 low = max(ivec3(ceil(centre - reach)), 0), high = min(ivec3(floor(centre + reach)), voxel_counts() - 1);
    float steepness = dot(to_ball[0], to_ball[0]);
    for (int z = low.z; z <= high.z; z++) {
        for (int y = low.y; y <= high.y; y++) {
            // Along a row the squared distance is a parabola, and only its part under one counts.
            vec3 start = to_ball * vec3(0, vec2(y, z) - centre.yz);
            float lead = dot(start, to_ball[0]) / steepness, peak = 1 - dot(start, start) + steepness * lead * lead;
            float middle = centre.x - lead, half_width = sqrt(max(peak, 0) / steepness);
            uint row = voxel_index(ivec3(0, y, z));
            for (int x = max(int(ceil(middle - half_width)), low.x); x < min(middle + half_width, high.x + 1); x++) {
                float falloff = peak - steepness * (x - middle) * (x - middle);
                atomicAdd(field[row + x], to_fixed(height * falloff * falloff * falloff, FIELD_RANGE));
            }
        }
    }
}

void each(uint i) {
    vec3 position = positions[exposed[i]].xyz, place = grid_place(position);
    visit_neighbours(position);
    vec3 mean = first_moment / max(total, 1), variances;
    mat3 axes;
    symmetric_eigen(second_moment / max(total, 1) - outerProduct(mean, mean), variances, axes);
    vec3 radii = max(variances / max(max(variances.x, variances.y), max(variances.z, 1e-6)), 1 / MOST_STRETCH);
    radii = neighbours < FEW ? vec3(DROP_RADIUS) : RADIUS * radii / pow(radii.x * radii.y * radii.z, 1.0 / 3);

    vec4 crowd = crowding_at(place);
    // A wall hides neighbours, but is no surface to be pulled away from.
    vec3 freedom = smoothstep(0.5, 1, cells_to_walls(place) * grid.cell_size / grid_scale.radius);
    vec3 shift = neighbours < FEW ? vec3(0) : freedom * (SMOOTHING * mean - DILATION * crowd.xyz);
    float scale = spacing / grid.cell_size, height = KERNEL_SCALE / (radii.x * radii.y * radii.z * max(crowd.w, LEAST_CROWDING));
    stamp(VOXELS_PER_CELL * (place + scale * shift), axes, VOXELS_PER_CELL * scale * radii, height);
}
