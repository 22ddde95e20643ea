// The cubic spline, with lengths in particle spacings.
#ifndef KERNEL_GLSL
#define KERNEL_GLSL

const float SUPPORT = 2;
const float KERNEL_SCALE = 1 / 3.14159265;

float kernel_weight(float distance) {
    float outer = max(2 - distance, 0), inner = max(1 - distance, 0);
    return KERNEL_SCALE * (outer * outer * outer / 4 - inner * inner * inner);
}

// Its gradient is this times the offset.
float kernel_slope(float distance) {
    float outer = max(2 - distance, 0);
    return KERNEL_SCALE * (distance < 1 ? 2.25 * distance - 3 : -0.75 * outer * outer / distance);
}

#endif
