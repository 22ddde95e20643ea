// The particles that are coupled.
#include <passflow/surface.glsl>

// Whether each has its volume in its position's w. If not, all have the same mass.
layout(constant_id = 0) const bool HAS_VOLUMES = false;

// A particle's mass over that of one which fills a cube of the spacing.
float heft_of(vec4 position) {
    float side = surface_scale.spacing;
    return HAS_VOLUMES ? position.w / (side * side * side) : 1;
}
