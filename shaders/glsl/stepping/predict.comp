// One invocation sets up a vertex's part in an implicit Euler step. With displacement u, its
// inertia and external forces come to load.xyz − load.w · u. A pinned vertex has no load.
#version 450
#include <passflow/each.glsl>
#include "coast.glsl"

// Zero for a pinned vertex.
readonly buffer FreeMasses { float free_masses[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Forces { vec4 forces[]; };
writeonly buffer Loads { vec4 loads[]; };
// Where it would go if it kept its velocity, and if it fell freely as well.
writeonly buffer Coasting { vec4 coasting[]; };
writeonly buffer Falling { vec4 falling[]; };
layout(push_constant) uniform Constants { float damping; };

void each(uint vertex) {
    float h = clock.step, mass = free_masses[vertex];
    float drag = 1 + drag_growth(damping);
    vec3 velocity = velocities[vertex].xyz;
    loads[vertex] = mass > 0 ? vec4(mass * velocity / h + forces[vertex].xyz, mass * drag / (h * h)) : vec4(0);
    coasting[vertex] = vec4(h * velocity / drag, 0);
    falling[vertex] = vec4(h * (velocity + h * clock.gravity) / drag, 0);
}
