// One invocation ends a step for a vertex.
#version 450
#include <passflow/each.glsl>
#include "coast.glsl"

readonly buffer Displacement { vec4 displacement[]; };
buffer Positions { vec4 positions[]; };
buffer Velocities { vec4 velocities[]; };
#ifdef RESIDUES
buffer Residues { vec4 residues[]; };
#endif

void each(uint vertex) {
    vec3 moved = displacement[vertex].xyz, start = positions[vertex].xyz;
    precise vec3 end = start + moved;
    positions[vertex].xyz = end;
#ifdef RESIDUES
    precise vec3 change = moved - coast(residues[vertex].xyz, velocities[vertex].xyz), lost = moved - (end - start);
    velocities[vertex].xyz += change / clock.step;
    residues[vertex] = vec4(lost, 0);
#else
    velocities[vertex] = vec4(moved / clock.step, 0);
#endif
}
