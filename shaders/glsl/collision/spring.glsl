// A pressed pair in an implicit step.
#include "pair.glsl"

struct Spring {
    vec3 stretch;
    float depth;
    float held;
    // In N/m.
    float stiffness;
    // The stretch at which friction gives way.
    float limit;
};

// Sliding has no stiffness along the slip, but a little keeps Newton's method from overshooting.
const float SLIDING_SOFTNESS = 0.9;

Strain strain_of(Spring spring) {
    return Strain(spring.depth, spring.stretch, spring.held);
}

mat3 block_of(Spring spring, vec3 normal) {
    mat3 across = outerProduct(normal, normal), along = mat3(1) - across;
    if (spring.held < 1) {
        vec3 slip = spring.stretch / max(length(spring.stretch), 1e-30);
        along -= SLIDING_SOFTNESS * outerProduct(slip, slip);
    }
    return spring.stiffness * (across + spring.held * along);
}
