// One invocation moves a sweep on by some layers, and says whether any are left.
#version 450
#include <passflow/each.glsl>

readonly buffer Depth { uint depth; };
buffer Passed { float passed; };
writeonly buffer GoesOn { uint goes_on; };
layout(push_constant) uniform Constants { uint stride; };

void each(uint) {
    passed += stride;
    goes_on = uint(passed < depth);
}
