// Liquid presses in gaps that are too narrow for its particles, as under a body that rests on the
// floor. A `Gap` is what is known of one at a sample of a closed solid's surface.
#include <passflow/surface.glsl>

const int RAYS = 4;

// `area` is zero if there is no gap. `far_side` is not found if that is a wall or a collider. Each of
// the `rims` is where the gap opens, with one over its distance, or zero if it does not.
struct Gap { Site site; float area; Site far_side; vec3 point; vec3 normal; vec4 rims[RAYS]; };
