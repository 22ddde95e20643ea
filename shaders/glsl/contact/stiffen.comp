// One invocation adds what other bodies hold a vertex with to its own elasticity. A collider must
// hold it more firmly than that, or a heavy body would press a light one through.
#version 450
#include <passflow/each.glsl>
#include <passflow/matrix3.glsl>
#include "../linear/block.glsl"

readonly buffer Surface { uint surface[]; };
readonly buffer Elasticity { float elasticity[]; };
readonly buffer Coupled { float coupled[]; };
writeonly buffer Stiffened { float stiffened[]; };
layout(push_constant) uniform Constants { float ratio; };

void each(uint i) {
    stiffened[i] = elasticity[i] + ratio * trace(LOAD_BLOCK(coupled, surface[i]));
}
