// One workgroup finds the deepest overlap of a block of bodies, or their greatest stack height.
#version 450
#define COMBINE(a, b) max(a, b)
#define IDENTITY 0
#include "../ops/reduce.glsl"
#ifdef HEIGHT
readonly buffer First { uint first; };
readonly buffer Heights { uint heights[]; };

float term(uint i) {
    return heights[first + i];
}
#else
#include "group.glsl"

float term(uint i) {
    return overlap_of(first + i).x;
}
#endif
