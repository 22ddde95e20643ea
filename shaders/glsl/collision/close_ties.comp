// One invocation closes a tie in a short step. A free particle stands in for an implicit body's end.
#version 450
#include <passflow/each.glsl>
#include "../linear/block.glsl"
#include "link.glsl"

readonly buffer Substep { float substep; };
readonly buffer Places { vec4 places[]; };
// The path of each end that takes short steps, or for a side that side itself.
readonly buffer Values { vec4 values[]; };
// For each end, and as in `shift.comp`.
writeonly buffer Shifts { vec4 shifts[]; };
buffer Strides { vec4 strides[]; };
buffer Paths { vec4 paths[]; };
// The mean force on each end in this step.
buffer Forces { vec4 forces[]; };
layout(push_constant) uniform Constants { float substeps; };

void each(uint i) {
    Link link = links[i];
    if (link.mobilities == vec4(0) || link.are_short == uvec2(0)) return;
    mat4x3 starts = AT_ENDS(places, link), own = AT_ENDS(values, link), coasted = AT_ENDS(paths, link);
    bvec2 are_short = bvec2(link.are_short);
    Lever lever = are_short.y ? lever_of(link, own[2], own[3]) : lever_of(link, starts[2] + coasted[2], starts[3] + coasted[3]);
    precise vec3 gap = (starts[0] - starts[1] - lever.arm) + ((are_short.x ? own[0] : coasted[0]) - (are_short.y ? own[1] : coasted[1]));

    mat3 yielding;
    for (int axis = 0; axis < 3; axis++) {
        mat4x3 moves = forces_of(lever, mat3(1)[axis]);
        for (int k = 0; k < 4; k++) moves[k] *= link.mobilities[k];
        yielding[axis] = stretch_of(lever, moves);
    }
    mat4x3 pushes = forces_of(lever, pseudo_inverse(yielding) * -gap);
    for (int k = 0; k < 4; k++) {
        uint end = ends_of(link)[k];
        vec4 push = vec4(pushes[k], 0), shift = link.mobilities[k] * push;
        shifts[end] = shift, strides[end] += shift, paths[end] += shift + strides[end];
        forces[end] += push / (substep * substep * substeps);
    }
}
