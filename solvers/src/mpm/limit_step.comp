// One invocation finds the longest step in which no wave, carried by the flow, crosses more than a `reach`.
#include <passflow/each.glsl>

readonly buffer Stiffest { float stiffest; };
readonly buffer TopSpeed { float top_speed; };
writeonly buffer Longest { float longest; };
layout(push_constant) uniform Constants { float reach; float least_modulus; float density; };

void each(uint) {
    longest = reach / (sqrt(max(stiffest, least_modulus) / density) + top_speed);
}
