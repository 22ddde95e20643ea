// One invocation lists the edge of each of a word's vertices, and the three of each of its triangles.
#version 450
#include <passflow/each.glsl>
#include "cubes.glsl"

readonly buffer Cuts { uvec4 cuts[]; };
readonly buffer FirstVertices { uint first_vertices[]; };
readonly buffer FirstTriangles { uint first_triangles[]; };
writeonly buffer Edges { uint edges[]; };
writeonly buffer Corners { uint corners[]; };

void each(uint word) {
    uint vertex = first_vertices[word], corner = 3 * first_triangles[word];
    for (int axis = 0; axis < 3; axis++) {
        for (uint left = cuts[word][axis]; left != 0 && vertex < edges.length(); left &= left - 1) {
            edges[vertex++] = 128 * word + 32 * axis + findLSB(left);
        }
    }
    Cubes cubes = cubes_of(word);
    for (uint left = cut_cubes(cubes); left != 0; left &= left - 1) {
        uint kind = case_of(cubes, findLSB(left));
        for (uint k = 1, last = 3 * cases[kind][0]; k <= last && corner < corners.length(); k++) {
            uint edge = cases[kind][k], bit = findLSB(left) + (edge & 1);
            corners[corner++] = 128 * (word_after(word, edge >> 1 & 1, edge >> 2 & 1) + bit / 32) + 32 * (edge >> 3) + bit % 32;
        }
    }
}
