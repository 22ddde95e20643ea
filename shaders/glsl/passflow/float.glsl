// Tests on floats that hold even where a driver assumes that every float is finite.
#ifndef PASSFLOW_FLOAT_GLSL
#define PASSFLOW_FLOAT_GLSL

#define INFINITY uintBitsToFloat(0x7f800000u)

// The gap between 1 and the next float.
const float FLOAT_EPSILON = 1.1920929e-7;
const float FLOAT_MAX = 3.4028234e38;

bool is_finite(float value) {
    return (floatBitsToUint(value) & 0x7f800000u) != 0x7f800000u;
}

#endif
