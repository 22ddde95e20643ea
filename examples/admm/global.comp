// One invocation finds the force that is out of balance at a vertex.
#version 450
#include <passflow/each.glsl>
#include <passflow/fixed_point.glsl>

// Zero for a pinned vertex.
readonly buffer Inertias { float inertias[]; };
readonly buffer Coasting { vec4 coasting[]; };
readonly buffer X { vec4 x[]; };
readonly buffer Pulls { ivec4 pulls[]; };
writeonly buffer Rhs { vec4 rhs[]; };
layout(push_constant) uniform Constants { float fall; };

const float MOST_FORCE = 4096;

void each(uint i) {
    vec3 lag = (coasting[i] - x[i]).xyz - vec3(0, fall, 0);
    rhs[i] = inertias[i] > 0 ? vec4(inertias[i] * lag + from_fixed(pulls[i].xyz, MOST_FORCE), 0) : vec4(0);
}
