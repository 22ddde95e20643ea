// The particles that are coupled.
#include <passflow/surface.glsl>
#include "../liquid/phases.glsl"

// Whether each has its volume in its position's w. If not, all have the same mass.
layout(constant_id = 0) const bool HAS_VOLUMES = false;

// A particle's mass over that of one which fills a cube of the spacing.
float heft_of(uint i, vec4 position) {
    float side = surface_scale.spacing;
    return HAS_VOLUMES ? phase_of(i).x * position.w / (side * side * side) : 1;
}
