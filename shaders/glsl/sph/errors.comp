// One workgroup combines the density errors of a block of particles, by sum or by the `GREATEST`.
#version 450
#ifdef GREATEST
#define COMBINE(a, b) max(a, b)
#define IDENTITY 0.0
#endif
#include "../ops/reduce.glsl"

readonly buffer Compressions { float compressions[]; };
readonly buffer Count { uint count; };

// Where pressure cannot be negative, a low density only marks the surface.
float term(uint i) {
    if (i >= count) return 0;
    return CAN_PULL ? abs(compressions[i]) : max(compressions[i], 0);
}
