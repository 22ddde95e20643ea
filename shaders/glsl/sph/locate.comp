// One invocation lists a sample and finds where it is, for the grid to sort.
#version 450
#include <passflow/each.glsl>
#include "../ops/grid_point.glsl"
#include "samples.glsl"

writeonly buffer Points { vec4 points[]; };
writeonly buffer Indices { uint indices[]; };
buffer GridPoints { GridPoint grid_points[]; };

void each(uint i) {
    uint listed = IS_COUNTED ? count : space.capacity, index = i < listed ? i : i - listed + space.capacity;
    vec3 velocity;
    points[index] = sample_of(index, velocity), indices[i] = index;
    // The next particle to be poured will find its place here, and ask for a new order.
    if (i == 0 && listed < space.capacity) grid_points[listed + ghosts.length()] = GridPoint(vec3(0), listed);
}
