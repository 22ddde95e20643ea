// One invocation starts a vertex of a body that nothing will hold in free fall, which is then
// nearly the answer.
#version 450
#include <passflow/each.glsl>

readonly buffer Overlap { vec4 overlap; };
readonly buffer Falling { vec4 falling[]; };
writeonly buffer Displacement { vec4 displacement[]; };

void each(uint vertex) {
    if (overlap.x == 0) displacement[vertex] = falling[vertex];
}
