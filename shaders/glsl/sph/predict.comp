// One invocation finds where a sample would go with no pressure.
#version 450
#include <passflow/each.glsl>
#include <passflow/neighbours.glsl>
#include "space.glsl"

readonly buffer Samples { vec4 samples[]; };
#include "forecast.glsl"
readonly buffer Accelerations { vec4 accelerations[]; };
writeonly buffer Predicted { vec4 predicted[]; };

void visit(uint, vec3) {}

void each(uint place) {
    uint index = grid_points[place].index;
    bool is_particle = index < space.capacity && samples[place].w > 0;
    vec4 carried = samples[place] + clock.step / space.spacing * motions[place];
    predicted[place] = is_particle ? forecast(place, accelerations[index].xyz) : carried;
}
