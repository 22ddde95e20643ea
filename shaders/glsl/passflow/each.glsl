// The `main` of a kernel that does one thing for each element: define `void each(uint index)`.
#ifndef PASSFLOW_EACH_GLSL
#define PASSFLOW_EACH_GLSL
#include <passflow/index.glsl>

layout(local_size_x = 64) in;

void each(uint index);

void main() {
    // The same as pass_index() for a row of invocations, and some drivers find it sooner.
    uint index = pass_group() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    if (index < pass_count()) each(index);
}

#endif
