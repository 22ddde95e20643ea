// One invocation makes the first guess for a vertex. A body that nothing will hold falls freely,
// which is then nearly the answer. Any other coasts, but stops where it meets a collider: pulled
// back from deep inside one, it would be crushed.
#version 450
#include <passflow/each.glsl>

// How deep a free fall would go.
readonly buffer Overlap { vec4 overlap; };
readonly buffer Reach { float reach; };
readonly buffer Falling { vec4 falling[]; };
buffer Displacement { vec4 displacement[]; };
layout(push_constant) uniform Constants { uint may_be_held; };

void each(uint vertex) {
    bool is_free = may_be_held == 0 && overlap.x == 0;
    displacement[vertex] = is_free ? falling[vertex] : reach * displacement[vertex];
}
