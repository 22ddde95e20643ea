// The cubes whose lowest corners are a word's voxels.
#include "words.glsl"

readonly buffer Signs { uint signs[]; };
// As in `cases.rs`.
readonly buffer Cases { uint cases[][16]; };

// The signs of their four corners at the lower x, with y fastest, and of those at the higher.
struct Cubes { uvec4 near; uvec4 far; };

// What lies past the end of a row, a plane or the grid is beyond the walls too, and so is zero.
uvec4 signs_from(uint word) {
    uvec4 at = min(uvec4(word, word_after(word, 1, 0), word_after(word, 0, 1), word_after(word, 1, 1)), signs.length() - 1);
    return uvec4(signs[at.x], signs[at.y], signs[at.z], signs[at.w]);
}

Cubes cubes_of(uint word) {
    uvec4 near = signs_from(word);
    return Cubes(near, near >> 1 | signs_from(word + 1) << 31);
}

// A bit for each cube that the surface passes through.
uint cut_cubes(Cubes cubes) {
    uvec4 differs = (cubes.near ^ cubes.near.x) | (cubes.far ^ cubes.near.x);
    return differs.x | differs.y | differs.z | differs.w;
}

uint case_of(Cubes cubes, int bit) {
    uvec4 pairs = ((cubes.near >> bit & 1) | (cubes.far >> bit & 1) << 1) << uvec4(0, 2, 4, 6);
    return pairs.x | pairs.y | pairs.z | pairs.w;
}
