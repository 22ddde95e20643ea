// The `each` of a kernel in which one invocation gathers the matrix block between two vertices.
// Define `mat3 block_of(uint term)`.
#include <passflow/each.glsl>
#include "../linear/block.glsl"
#include "../ops/unroll.glsl"

struct Link { uint first_term; uint end_term; uint slot; uint mirror_slot; };

readonly buffer Links { Link links[]; };
readonly buffer Terms { uint terms[]; };
writeonly buffer Entries { float entries[]; };

// The slot in a pinned vertex's row.
const uint NO_SLOT = ~0u;

mat3 block_of(uint term);

void each(uint index) {
    Link link = links[index];
    if (link.first_term == link.end_term) return;
    mat3 block = mat3(0);
    UNROLLED(at, link.first_term, link.end_term, 1, block += mask * block_of(terms[at]))
    if (link.slot != NO_SLOT) STORE_BLOCK(entries, link.slot, block);
    if (link.mirror_slot != NO_SLOT) STORE_BLOCK(entries, link.mirror_slot, transpose(block));
}
