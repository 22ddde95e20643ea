// The `main` of a kernel that does one thing for each element: define `void each(uint index)`.
#ifndef PASSFLOW_EACH_GLSL
#define PASSFLOW_EACH_GLSL
#include <passflow/index.glsl>

layout(local_size_x = 64) in;

void each(uint index);

void main() {
    uint index = passflow_row_index();
    if (index < pass_count()) each(index);
}

#endif
