// A solid is thin if a liquid on one side of it would else feel what is on the other. Cloth always is.
#ifndef THICKNESS_GLSL
#define THICKNESS_GLSL

// Bits of a mask. A solid that the particles pass through has neither.
const uint THICK_SOLIDS = 1, THIN_SOLIDS = 2, ALL_SOLIDS = 3;

#endif
