// A pressed pair in an implicit step. Its multiplier shows as more depth and more stretch.
#include "../contact/law.glsl"
#include "pair.glsl"

struct Spring {
    vec3 stretch;
    float depth;
    float held;
    // In N/m.
    float stiffness;
    // The stretch at which friction gives way.
    float limit;
    // The multiplier's part in the depth.
    float shift;
};

// Sliding has no stiffness along the slip, but a little keeps Newton's method from overshooting.
const float SLIDING_SOFTNESS = 0.9;

// `anchor` is the multiplier's part in the stretch.
Linearised respond(Spring spring, vec3 normal, vec3 anchor) {
    Linearised unit = respond(normal, spring.depth, -spring.stretch, spring.limit, -anchor, vec3(1, 1, SLIDING_SOFTNESS));
    return Linearised(spring.stiffness * unit.force, spring.stiffness * unit.spring);
}
