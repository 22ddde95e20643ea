// One invocation sets up a vertex's part in an implicit step. With displacement u, its
// inertia and external forces come to load.xyz − load.w · u. A pinned vertex has no load.
#version 450
#include <passflow/each.glsl>
#include "coast.glsl"
#include "slopes.glsl"

// Zero for a pinned vertex.
readonly buffer FreeMasses { float free_masses[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Forces { vec4 forces[]; };
writeonly buffer Loads { vec4 loads[]; };
// Where it would go if it kept its velocity, and if it fell freely.
writeonly buffer Coasting { vec4 coasting[]; };
writeonly buffer Falling { vec4 falling[]; };
layout(push_constant) uniform Constants { float damping; };

void each(uint vertex) {
    float h = clock.step, mass = free_masses[vertex];
    Start start = start_of(vertex, velocities[vertex].xyz, h);
    float span = start.span, drag = damping * span, factor = span < h ? 1 + drag : drag_factor(drag);
    float inertia = mass * factor / (span * span);
    vec3 coasted = start.shift + start.velocity * (span * (1 - drag / factor));
    loads[vertex] = mass > 0 ? vec4(inertia * coasted + forces[vertex].xyz, inertia) : vec4(0);
    // The last acceleration is left out of this first guess: it takes more iterations to undo than it saves.
    coasting[vertex] = vec4(start.rounding + velocities[vertex].xyz * (h * (1 - drag / factor)), 0);
    falling[vertex] = vec4(coasted + clock.gravity * (span * span / factor), 0);
}
