// For kernels in which a workgroup takes a block of items, and each invocation several of those.
#include <passflow/index.glsl>

const uint GROUP_SIZE = 64, ITEMS_PER_INVOCATION = 16;
layout(local_size_x = GROUP_SIZE) in;

// The start and end of this invocation's items, where their order matters.
uvec2 own_items(uint count) {
    return min((passflow_row_index() + uvec2(0, 1)) * ITEMS_PER_INVOCATION, count);
}
