// One invocation sets up a vertex's part in an implicit step. With displacement u, its
// inertia and external forces come to load.xyz − load.w · u. A pinned vertex has no load.
#version 450
#include <passflow/each.glsl>
#include "bdf.glsl"
#include "coast.glsl"

// Zero for a pinned vertex.
readonly buffer FreeMasses { float free_masses[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Forces { vec4 forces[]; };
#ifdef BDF2
readonly buffer OrderBlock { Order order; };
readonly buffer Roundings { vec4 roundings[]; };
readonly buffer Lags { vec4 lags[]; };
readonly buffer Accelerations { vec4 accelerations[]; };
#endif
writeonly buffer Loads { vec4 loads[]; };
// Where it would go with no force, and if it fell freely.
writeonly buffer Coasting { vec4 coasting[]; };
writeonly buffer Falling { vec4 falling[]; };
layout(push_constant) uniform Constants { float damping; };

void each(uint vertex) {
    float h = clock.step, mass = free_masses[vertex], weight = 0;
    vec3 velocity = velocities[vertex].xyz, shift = vec3(0);
#ifdef BDF2
    weight = past_weight(order, h);
    if (order.last_step > 0) shift = roundings[vertex].xyz;
    if (weight > 0) {
        shift += (velocity + lags[vertex].xyz) * (weight * h);
        velocity += accelerations[vertex].xyz * (weight * h);
    }
#endif
    // What is left is a step of implicit Euler, of this length.
    float span = h - weight * h, drag = damping * span, factor = weight > 0 ? 1 + drag : drag_factor(drag);
    float inertia = mass * factor / (span * span);
    vec3 coasted = shift + velocity * (span * (1 - drag / factor));
    loads[vertex] = mass > 0 ? vec4(inertia * coasted + forces[vertex].xyz, inertia) : vec4(0);
    coasting[vertex] = vec4(coasted, 0);
    falling[vertex] = vec4(coasted + clock.gravity * (span * span / factor), 0);
}
