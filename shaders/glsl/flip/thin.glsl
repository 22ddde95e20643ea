// A cell lies wholly on its centre's side of a thin solid, and a particle counts only for the cells on its own.
#ifndef THIN_GLSL
#define THIN_GLSL
#include "../liquid/sides.glsl"

// In cells. A thin solid hides cells from this far, and a centre as near as the second lies within it.
const float THIN_REACH = 1.2, THIN_SKIN = 0.03;

// Gives the `weights` of the hidden ones among eight cells to the rest. The first centre is at this `offset`.
mat2x4 seen_from(vec4 side, vec3 offset, mat2x4 weights) {
    if (side.xyz == vec3(0)) return weights;
    vec4 heights = dot(side.xyz, offset) + side.w + vec4(0, side.xy, side.x + side.y);
    weights = matrixCompMult(weights, mat2x4(step(THIN_SKIN, heights), step(THIN_SKIN, heights + side.z)));
    return weights / max(dot(weights[0] + weights[1], vec4(1)), 1e-20);
}

#endif
