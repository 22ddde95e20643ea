// A coupled solid, as two layers of ghosts smeared over the plane through its nearest point.
#include <passflow/surface.glsl>
#include "kernel.glsl"

// `gap` is in spacings, and `speed` is the solid's along the normal.
struct Touch { Site site; float gap; vec3 normal; float speed; };

// In spacings.
const float WALL_REACH = 1.5;

// The kernel's integral over a plane at this distance.
float layer_density(float distance) {
    vec2 left = max(vec2(2, 1) - distance, 0);
    return dot(left * left * left * left, vec2(0.25, -0.5) - left * vec2(0.1, -0.4));
}

float wall_density(float gap) {
    gap = max(gap, -0.5);
    return layer_density(gap + 0.5) + layer_density(gap + 1.5);
}

// How fast that falls with the gap.
float wall_slope(float gap) {
    vec2 layers = max(gap, -0.5) + vec2(0.5, 1.5);
    return 2 / KERNEL_SCALE * dot(layers, vec2(kernel_weight(layers.x), kernel_weight(layers.y)));
}
