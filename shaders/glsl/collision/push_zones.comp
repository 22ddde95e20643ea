// One invocation hands to a node's zone the push that colliders gave the node.
#version 450
#include <passflow/each.glsl>
#include "zone.glsl"

readonly buffer Paths { vec4 paths[]; };
readonly buffer Pushed { vec4 pushed[]; };
buffer Zones { Zone zones[]; };

void each(uint node) {
    vec3 push = pushed[node].xyz - paths[node].xyz;
    for (int axis = 0; axis < 3; axis++) {
        if (push[axis] > 0) atomicMax(zones[roots[node]].up[axis], floatBitsToUint(push[axis]));
        if (push[axis] < 0) atomicMax(zones[roots[node]].down[axis], floatBitsToUint(-push[axis]));
    }
}
