// One workgroup tests the condition of a `when`, and sizes the passes inside it.
#version 450
#include "gate.glsl"

writeonly buffer State { uint state; };
layout(push_constant) uniform Constants { uint word; uint test; uint operand; };

void main() {
    bool open = enclosing != 0 && holds(tested[word], test, operand);
    if (gl_LocalInvocationIndex == 0) state = uint(open);
    set_gate(open);
}
