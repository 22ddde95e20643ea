// The ways in which two triangles can meet, by number: a corner of either against the other's face,
// two sides, and a side of either through the other's face.
#ifndef FEATURES_GLSL
#define FEATURES_GLSL

const uint FIRST_EDGES = 6, FIRST_CROSSING = 15;

#endif
