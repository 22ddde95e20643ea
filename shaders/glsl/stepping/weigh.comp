// One invocation starts a vertex's external force at its weight, its share of an applied force, and any `LOADS`.
#version 450
#include <passflow/each.glsl>
#include "clock.glsl"

readonly buffer ClockBlock { Clock clock; };
uniform Applied { vec4 acceleration; } applied;
readonly buffer Masses { float masses[]; };
#ifdef LOADS
readonly buffer Loads { vec4 loads[]; };
#endif
writeonly buffer Forces { vec4 forces[]; };

void each(uint vertex) {
    forces[vertex] = vec4(masses[vertex] * (clock.gravity + applied.acceleration.xyz), 0);
#ifdef LOADS
    forces[vertex] += loads[vertex];
#endif
}
