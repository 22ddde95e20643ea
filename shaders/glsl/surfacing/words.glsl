// Marching cubes works on words of 32 voxels along x, with a bit for each.
// An edge's number is 128 times its word's, plus 32 times its axis, plus its bit.
#include "voxels.glsl"

uint words_in_row() {
    return (voxel_counts().x + 31) / 32;
}

ivec3 first_voxel(uint word) {
    uint row = word / words_in_row();
    return ivec3(32 * (word % words_in_row()), row % voxel_counts().y, row / voxel_counts().y);
}

// The word that lies `y` and `z` rows further on.
uint word_after(uint word, uint y, uint z) {
    return word + words_in_row() * (y + voxel_counts().y * z);
}
