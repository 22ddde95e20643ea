// One invocation finds the edges of a word that the surface cuts, and counts its vertices and triangles.
#version 450
#include <passflow/each.glsl>
#include "cubes.glsl"

// A bit for each cut edge, along each axis.
writeonly buffer Cuts { uvec4 cuts[]; };
writeonly buffer VertexCounts { uint vertex_counts[]; };
writeonly buffer TriangleCounts { uint triangle_counts[]; };

void each(uint word) {
    Cubes cubes = cubes_of(word);
    uvec3 cut = cubes.near.x ^ uvec3(cubes.far.x, cubes.near.yz);
    uint triangles = 0;
    for (uint left = cut_cubes(cubes); left != 0; left &= left - 1) triangles += cases[case_of(cubes, findLSB(left))][0];
    cuts[word] = uvec4(cut, 0);
    vertex_counts[word] = bitCount(cut.x) + bitCount(cut.y) + bitCount(cut.z);
    triangle_counts[word] = triangles;
}
