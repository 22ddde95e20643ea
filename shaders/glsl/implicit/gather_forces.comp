// One invocation sums the forces that are out of balance at a vertex.
#version 450
#include <passflow/each.glsl>
#include "corners.glsl"

readonly buffer Loads { vec4 loads[]; };
readonly buffer Displacement { vec4 displacement[]; };
writeonly buffer Forces { vec4 forces[]; };

void each(uint vertex) {
    vec4 load = loads[vertex];
    forces[vertex] = vec4(load.xyz - load.w * displacement[vertex].xyz + elastic_force(vertex), 0);
}
