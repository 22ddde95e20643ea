// One invocation draws a particle toward where the coarse grid is fuller.
#version 450
#include "sorted.glsl"
// `pull` is the acceleration for a slope of one per spacing, in m/s².
layout(push_constant) uniform Constants { float cell; float pull; };
#include "field.glsl"

readonly buffer Fullness { int fullness[]; };
buffer Accelerations { vec4 accelerations[]; };

void each_particle(uint index, uint place) {
    Spline spline = spline_at(samples[place].xyz);
    vec3 slope = vec3(0);
    for (int z = 0; z < 4; z++) for (int y = 0; y < 4; y++) for (int x = 0; x < 4; x++) {
        vec3 weights = vec3(spline.weights[x].x, spline.weights[y].y, spline.weights[z].z);
        vec3 slopes = vec3(spline.slopes[x].x, spline.slopes[y].y, spline.slopes[z].z);
        slope += from_fixed(fullness[field_slot(spline.first + ivec3(x, y, z))], MOST_FULL) * slopes * weights.yzx * weights.zxy;
    }
    accelerations[index].xyz += pull * slope;
}
