// One invocation keeps a vertex's mean force for the next step.
#version 450
#include <passflow/each.glsl>
#include "mean_forces.glsl"

readonly buffer IsRough { uint is_rough; };
buffer Last { Slopes last[]; };

void each(uint vertex) {
    vec3 mean = means[vertex].xyz;
    Slopes next = next_slopes(last[vertex], mean, order, clock.step, is_rough != 0);
    // A rough step leaves a part of the impulse out of the velocity.
    if (next.acceleration.xyz != mean) next.acceleration = vec4((mean - next.acceleration.xyz) * clock.step, 1);
    last[vertex] = next;
}
