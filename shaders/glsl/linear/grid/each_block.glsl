// The `main` of a kernel over a level's blocks: define `void each(ivec3 block)`. Along a side with an odd
// number of them it is given one more, which the next level has a cell for.
#include "level.glsl"

layout(local_size_x = 8, local_size_y = 4, local_size_z = 2) in;

void each(ivec3 block);

void main() {
    ivec3 block = ivec3(gl_GlobalInvocationID);
    if (all(lessThan(block, 2 * coarse_blocks()))) each(block);
}
