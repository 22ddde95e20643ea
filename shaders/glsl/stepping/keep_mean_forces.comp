// One invocation keeps a vertex's mean force for the next step.
#version 450
#include <passflow/each.glsl>
#include "mean_forces.glsl"

readonly buffer IsRough { uint is_rough; };
buffer Last { vec4 last[]; };

void each(uint vertex) {
    // A rough step leaves this share of a jump in the force out of the velocity.
    float lost = is_rough != 0 ? past_weight(order, clock.step) : 0;
    vec3 mean = means[vertex].xyz;
    last[vertex] = lost > 0 ? vec4((mean - last[vertex].xyz) * (lost * clock.step), 1) : vec4(mean, 0);
}
