// One invocation spreads a sample's volume over the coarse grid. A solid's one layer of ghosts draws
// about half as much as liquid would, which makes a right angle of contact.
#version 450
#include <passflow/each.glsl>
#include "space.glsl"
layout(push_constant) uniform Constants { float cell; };
#include "field.glsl"

readonly buffer Samples { vec4 samples[]; };
buffer Fullness { int fullness[]; };

void each(uint place) {
    if (samples[place].w == 0) return;
    vec3 scale = field_cells() / space.extent;
    float share = samples[place].w * scale.x * scale.y * scale.z;
    Spline spline = spline_at(samples[place].xyz);
    for (int z = 0; z < 4; z++) for (int y = 0; y < 4; y++) for (int x = 0; x < 4; x++) {
        float weight = spline.weights[x].x * spline.weights[y].y * spline.weights[z].z;
        atomicAdd(fullness[field_slot(spline.first + ivec3(x, y, z))], to_fixed(share * weight, MOST_FULL));
    }
}
