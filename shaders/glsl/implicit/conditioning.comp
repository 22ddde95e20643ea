// One invocation finds how far a step is from what the usual estimates of its error can see.
#version 450
#include <passflow/each.glsl>

// How often sound crosses the body, and how fast a vertex rings, in 1/s.
uniform Frequencies { vec2 frequencies; };
readonly buffer Step { float step; };
#ifdef SLOW
readonly buffer Slowness { vec4 slowness; };
#else
const vec4 slowness = vec4(0);
#endif
// The preconditioner's diagonal is inflated against rounding. That outweighs a stiff body's inertia, so CG
// finds its rigid motions last. Each component is how many times too stiff those are.
writeonly buffer Softness { vec4 softness; };
// A step starts from straight paths, which stretch a body that turns. In a stiff one that false tension resists all
// other motion, so Newton's steps are short long before they have converged. This share of their energy counts too.
writeonly buffer EnergyWeight { float energy_weight; };
layout(push_constant) uniform Constants { float least_weight; float most_weight; };

const float INFLATION = 1e-5;
// The crossings in a step at which the energy counts in full.
const float STIFF = 12;

void each(uint) {
    vec2 in_step = frequencies * step;
    softness = max(slowness, INFLATION * in_step.y * in_step.y);
    energy_weight = clamp(pow(in_step.x / STIFF, 4), least_weight, most_weight);
}
