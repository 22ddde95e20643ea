// One invocation spreads a sample's volume over the coarse grid.
#version 450
#include <passflow/each.glsl>
#include <passflow/neighbours.glsl>
#include "space.glsl"
layout(push_constant) uniform Constants { float cell; };
#include "field.glsl"

readonly buffer Samples { vec4 samples[]; };
buffer Fullness { int fullness[]; };

// One layer of ghosts then draws half as much as liquid would, which makes a right angle of contact.
const float SOLID_SHARE = 0.8;

void visit(uint, vec3) {}

void each(uint place) {
    if (samples[place].w == 0) return;
    vec3 scale = field_cells() / space.extent;
    float share = samples[place].w * scale.x * scale.y * scale.z * (grid_points[place].index < space.capacity ? 1 : SOLID_SHARE);
    Spline spline = spline_at(samples[place].xyz);
    for (int z = 0; z < 4; z++) for (int y = 0; y < 4; y++) for (int x = 0; x < 4; x++) {
        float weight = spline.weights[x].x * spline.weights[y].y * spline.weights[z].z;
        atomicAdd(fullness[field_slot(spline.first + ivec3(x, y, z))], to_fixed(share * weight, MOST_FULL));
    }
}
