// One invocation ends a step of BDF2 for a vertex, and keeps its slopes for the next.
#version 450
#include <passflow/each.glsl>
#include "bdf.glsl"
#include "clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer OrderBlock { Order order; };
readonly buffer IsRough { uint is_rough; };
readonly buffer FreeMasses { float free_masses[]; };
readonly buffer Displacement { vec4 displacement[]; };
buffer Positions { vec4 positions[]; };
buffer Velocities { vec4 velocities[]; };
buffer Roundings { vec4 roundings[]; };
buffer Lags { vec4 lags[]; };
writeonly buffer Accelerations { vec4 accelerations[]; };

void each(uint vertex) {
    float h = clock.step, weight = free_masses[vertex] > 0 ? past_weight(order, h) : 0;
    vec3 moved = displacement[vertex].xyz, start = velocities[vertex].xyz, lag = lags[vertex].xyz;
    vec3 mean = mean_velocity(order, moved, roundings[vertex].xyz, h), end = end_velocity(mean, start + lag, weight);
    // Extrapolating through a sudden stop would turn it into a rebound. The last lag keeps a flight's arc.
    if (weight > 0 && is_rough != 0) end = mean - lag * (h / order.last_step);
    precise vec3 position = positions[vertex].xyz + moved, lost = moved - (position - positions[vertex].xyz);
    positions[vertex].xyz = position;
    roundings[vertex] = vec4(lost, 0);
    velocities[vertex] = vec4(end, 0);
    lags[vertex] = vec4(weight > 0 ? mean - end : (start - end) / 2, 0);
    accelerations[vertex] = vec4((end - start) / h, 0);
}
