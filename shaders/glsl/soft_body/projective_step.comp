// One invocation corrects a vertex, and looks ahead along its momentum for the next iteration.
#version 450
#include <passflow/each.glsl>

readonly buffer Streak { float streak; };
readonly buffer Correction { vec4 correction[]; };
buffer Ahead { vec4 ahead[]; };
buffer Displacement { vec4 displacement[]; };

void each(uint vertex) {
    vec4 next = ahead[vertex] + correction[vertex];
    ahead[vertex] = next + (streak - 1) / (streak + 2) * (next - displacement[vertex]);
    displacement[vertex] = next;
}
