// One invocation turns a number that is not zero into one.
#version 450
#include <passflow/each.glsl>

readonly buffer Keep { uint keep[]; };
writeonly buffer Flags { uint flags[]; };

void each(uint i) {
    flags[i] = uint(keep[i] != 0);
}
