// A point of a neighbour grid, at its place in the order of buckets.
#ifndef GRID_POINT_GLSL
#define GRID_POINT_GLSL

struct GridPoint { vec3 position; uint index; };

#endif
