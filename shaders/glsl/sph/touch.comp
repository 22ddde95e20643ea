// One invocation finds the coupled solid that a particle is beside, and what that adds to its density.
#version 450
#include <passflow/each.glsl>
#define ONLY_NEAR
#include "../liquid/solids.glsl"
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

// The slope of the wedge that a body makes with the floor.
const float WEDGE = 0.3;

// A real film is squeezed out from under a body. A last layer of particles has no pressure along itself, and would
// bear the body for ever, so to those the body is a blunt wedge.
vec3 wedged(vec3 point, Foot foot) {
    Mover mover = surface_movers[passflow_movers_of(foot.site).x];
    float spacing = surface_scale.spacing;
    if (!turns(mover) || foot.gap > 0.6 * spacing) return foot.normal;
    vec3 ahead = point + 0.6 * spacing * foot.normal, arm = point - mover.body.position, outward = arm - foot.normal * dot(foot.normal, arm);
    bool is_squeezed = ahead != clamp(ahead, surface_scale.low, surface_scale.high) || nearest_solid(ahead, spacing, clock.start, ALL_SOLIDS).distance < 0;
    return is_squeezed ? normalize(foot.normal + WEDGE * outward / max(length(outward), 1e-9)) : foot.normal;
}

void each(uint i) {
    vec3 point = positions[i].xyz;
    Foot foot = nearest_foot(point, (WALL_REACH + STRIDE) * surface_scale.spacing, 0);
    Touch touch = Touch(foot.site, min(foot.gap, 1e9) / surface_scale.spacing + INSET, foot.normal, 0);
    if (is_found(foot.site)) touch.normal = wedged(point, foot), touch.speed = dot(surface_velocity(foot.site, point), touch.normal);
    touches[i] = touch, shares[i] = max(wall_density(touch.gap), air.length() > 0 ? air[i] : 0);
}
