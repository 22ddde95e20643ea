// One invocation gives a vertex the load of its correction, as `predict.comp` describes loads.
#version 450
#include <passflow/each.glsl>
#include "clock.glsl"
#include "corrector.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer FreeMasses { float free_masses[]; };
// The external ones at first, and then all that act at no displacement.
buffer Forces { vec4 forces[]; };
writeonly buffer Loads { vec4 loads[]; };
writeonly buffer Displacement { vec4 displacement[]; };

void each(uint vertex) {
    Response response = response_of(vertex, clock.step);
    float weight = past_weight(order, clock.step), inertia = free_masses[vertex] / ((1 - weight) * response.factor);
    vec3 unforced = response.shift + slopes[vertex].acceleration.xyz * (weight * response.factor);
    forces[vertex].xyz += inertia * unforced;
    loads[vertex] = vec4(forces[vertex].xyz, inertia);
    displacement[vertex] = gains[vertex] * clock.step;
}
