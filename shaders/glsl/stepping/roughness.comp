// One workgroup sums, over a block of vertices and by mass, the squares of: the change in acceleration
// that a step has made, the acceleration, the place in the body, and one.
#version 450
#include "../ops/reduce.glsl"
#include "bdf.glsl"
#include "clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer OrderBlock { Order order; };
readonly buffer FreeMasses { float free_masses[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Roundings { vec4 roundings[]; };
readonly buffer Lags { vec4 lags[]; };
readonly buffer Accelerations { vec4 accelerations[]; };
readonly buffer Displacement { vec4 displacement[]; };

vec4 term(uint vertex) {
    float h = clock.step;
    vec3 start = velocities[vertex].xyz, position = positions[vertex].xyz - positions[0].xyz;
    vec3 end = end_velocity(mean_velocity(order, displacement[vertex].xyz, roundings[vertex].xyz, h), start + lags[vertex].xyz, past_weight(order, h));
    vec3 last = order.last_step > 0 ? accelerations[vertex].xyz : clock.gravity;
    vec3 acceleration = (end - start) / h, jump = acceleration - last;
    return free_masses[vertex] * vec4(dot(jump, jump), dot(acceleration, acceleration), dot(position, position), 1);
}
