// One invocation sums the forces that are out of balance at a vertex.
#version 450
#include <passflow/each.glsl>

readonly buffer Starts { uint starts[]; };
readonly buffer Corners { uint corners[]; };
readonly buffer CornerForces { vec4 corner_forces[]; };
readonly buffer Loads { vec4 loads[]; };
readonly buffer Displacement { vec4 displacement[]; };
writeonly buffer Forces { vec4 forces[]; };

void each(uint vertex) {
    vec3 elastic = vec3(0);
    for (uint at = starts[vertex], end = starts[vertex + 1]; at < end; at++) {
        elastic += corner_forces[corners[at]].xyz;
    }
    vec4 load = loads[vertex];
    forces[vertex] = vec4(load.xyz - load.w * displacement[vertex].xyz + elastic, 0);
}
