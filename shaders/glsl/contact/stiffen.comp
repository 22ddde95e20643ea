// One invocation chooses the stiffnesses of a vertex's contacts.
#version 450
#include <passflow/each.glsl>
#include <passflow/matrix3.glsl>
#include "../linear/block.glsl"

readonly buffer Surface { uint surface[]; };
readonly buffer Elasticity { float elasticity[]; };
readonly buffer Loads { vec4 loads[]; };
#ifdef COUPLED
readonly buffer Coupled { float coupled[]; };
#endif
writeonly buffer Stiffnesses { vec4 stiffnesses[]; };
// As in `Penalty`, with `most` as a multiple of this vertex's inertia.
layout(push_constant) uniform Constants { float across; float along; float of_elasticity; float most; uint is_exact; };

void each(uint i) {
    float inertia = loads[surface[i]].w, stiffness = min(of_elasticity * elasticity[i], most * inertia);
#ifdef COUPLED
    // A collider must hold it more firmly than other bodies do, or a heavy one would press a light one through.
    stiffness += 2 * trace(LOAD_BLOCK(coupled, surface[i]));
#endif
    stiffnesses[i] = vec4(vec2(across, along) * inertia + stiffness, is_exact, 0);
}
