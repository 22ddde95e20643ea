// One invocation finds the coupled solid that a particle is beside, and what that adds to its density.
#version 450
#include <passflow/each.glsl>
#include "wall.glsl"

readonly buffer Positions { vec4 positions[]; };
// Empty if there are no air ghosts. Those that lie in the solid are counted once.
readonly buffer Air { float air[]; };
writeonly buffer Touches { Touch touches[]; };
writeonly buffer Shares { float shares[]; };

// In spacings: the most that a particle and a solid close in on each other in a substep.
const float STRIDE = 0.5;
// A flat wall overstates a convex solid. Set back by this, a submerged ball displaces its own volume.
const float INSET = 0.05;

void each(uint i) {
    vec3 point = positions[i].xyz;
    Foot foot = nearest_foot(point, (WALL_REACH + STRIDE) * surface_scale.spacing, 0);
    Touch touch = Touch(foot.site, min(foot.gap, 1e9) / surface_scale.spacing + INSET, foot.normal, 0);
    if (is_found(foot.site)) touch.speed = dot(surface_velocity(foot.site, point), foot.normal);
    touches[i] = touch, shares[i] = max(wall_density(touch.gap), air.length() > 0 ? air[i] : 0);
}
