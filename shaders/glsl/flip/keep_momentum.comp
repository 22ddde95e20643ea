// One invocation gives a particle its share of the momentum that the grid has lost. What walls and
// colliders take is not known, so this fades out where they touch the liquid.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
// As `momentum.comp` sums them.
readonly buffer Before { vec4 before; };
readonly buffer After { vec4 after; };
readonly buffer CutCount { uint cut_count; };
readonly buffer WallCount { uint wall_count; };
buffer Velocities { vec4 velocities[]; };
layout(push_constant) uniform Constants { float damping; };

const float MOST_WALLS_PER_CUT = 0.1;

void each(uint i) {
    float trust = max(1 - wall_count / (MOST_WALLS_PER_CUT * max(cut_count, 1)), 0);
    vec3 lost = (before - after).xyz / max(before.w, 1e-30) + clock.kick * clock.gravity;
    velocities[i].xyz += trust * exp(-damping * clock.kick) * lost;
}
