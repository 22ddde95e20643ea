// One invocation turns a triangle's three edges of the grid into the vertices on them.
#version 450
#include <passflow/each.glsl>

readonly buffer Cuts { uvec4 cuts[]; };
readonly buffer FirstVertices { uint first_vertices[]; };
buffer Corners { uint corners[]; };

void each(uint triangle) {
    for (uint corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        uint edge = corners[corner], word = edge / 128, axis = edge / 32 % 4;
        uvec3 earlier = uvec3(lessThan(uvec3(0, 1, 2), uvec3(axis))) * ~0u;
        earlier += uvec3(equal(uvec3(0, 1, 2), uvec3(axis))) * ((1u << edge % 32) - 1);
        ivec3 counts = bitCount(cuts[word].xyz & earlier);
        corners[corner] = first_vertices[word] + counts.x + counts.y + counts.z;
    }
}
