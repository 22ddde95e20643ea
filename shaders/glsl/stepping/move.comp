// One invocation ends a step for a vertex.
#version 450
#include <passflow/each.glsl>
#include "clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Displacement { vec4 displacement[]; };
buffer Positions { vec4 positions[]; };
writeonly buffer Velocities { vec4 velocities[]; };
#ifdef RESIDUES
buffer Residues { vec4 residues[]; };
#endif

void each(uint vertex) {
    vec3 moved = displacement[vertex].xyz, start = positions[vertex].xyz;
    precise vec3 end = start + moved;
    positions[vertex].xyz = end;
#ifdef RESIDUES
    precise vec3 lost = moved - (end - start);
    moved -= residues[vertex].xyz;
    residues[vertex] = vec4(lost, 0);
#endif
    velocities[vertex] = vec4(moved / clock.step, 0);
}
