// One invocation takes what a node's pairs have shifted it by.
#version 450
#include <passflow/each.glsl>
#include <passflow/fixed_point.glsl>

buffer Totals { ivec4 totals[]; };
buffer Paths { vec4 paths[]; };
#ifdef SUBSTEP
writeonly buffer Shifts { vec4 shifts[]; };
// The sum of the shifts that implicit bodies took part in.
buffer Borrowed { vec4 borrowed[]; };
// An implicit body's node coasts by this in each substep.
buffer Strides { vec4 strides[]; };
#endif
layout(push_constant) uniform Constants { float range; };

void each(uint node) {
    vec4 mixed = vec4(from_fixed(totals[2 * node + 1].xyz, range), 0);
    vec4 shift = mixed + vec4(from_fixed(totals[2 * node].xyz, range), 0);
    totals[2 * node] = totals[2 * node + 1] = ivec4(0);
#ifdef SUBSTEP
    shifts[node] = shift;
    borrowed[node] += mixed;
    shift += strides[node] += shift;
#endif
    paths[node] += shift;
}
