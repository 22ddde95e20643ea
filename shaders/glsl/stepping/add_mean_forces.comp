// One invocation gives a vertex the force which BDF2 will blend with the last step's into the mean one.
#version 450
#include <passflow/each.glsl>
#include "mean_forces.glsl"

readonly buffer Last { Slopes last[]; };
buffer Forces { vec4 forces[]; };

void each(uint vertex) {
    float weight = past_weight(order, clock.step);
    vec3 past = last[vertex].acceleration.xyz * (last[vertex].acceleration.w != 0 ? 1 / clock.step : -weight);
    forces[vertex].xyz += (means[vertex].xyz + past) / (1 - weight);
}
