// One invocation adds a correction to a vertex's motion.
#version 450
#include <passflow/each.glsl>
#define CORRECTOR_ACCESS
#include "clock.glsl"
#include "corrector.glsl"

// The step of its own solver, and the part of that which has been solved.
readonly buffer Whole { Clock whole; };
readonly buffer Now { Clock now; };
readonly buffer IsRough { uint is_rough; };
readonly buffer Displacement { vec4 displacement[]; };
buffer Positions { vec4 positions[]; };
buffer Velocities { vec4 velocities[]; };
// What corrections have moved it by, in the whole step.
buffer Shifts { vec4 shifts[]; };
layout(push_constant) uniform Constants { uint is_carried; };

void each(uint vertex) {
    float h = now.step;
    vec3 shift = displacement[vertex].xyz, gain = gains[vertex].xyz;
    Slopes next = next_slopes(slopes[vertex], acceleration_for(vertex, shift, h), order, h, is_rough != 0);
    vec3 acceleration = next.acceleration.xyz;
    positions[vertex].xyz += shift;
    velocities[vertex].xyz += acceleration * h;
    shifts[vertex] = vec4(is_first_of(whole, now) ? shift : shifts[vertex].xyz + shift, 0);
    bool is_last = is_last_of(whole, now);
    gains[vertex] = vec4(is_last ? vec3(0) : gain + acceleration * h, 0);
    vec3 carried = is_last && is_carried != 0 ? acceleration * (h / whole.step) : vec3(0);
    slopes[vertex] = Slopes(vec4(acceleration - carried, 0), next.lag + carried * (h / 2));
}
