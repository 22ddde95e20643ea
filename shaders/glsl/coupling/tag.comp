// One invocation adds a particle to the crowds of the movers that it is near, or soon will be.
#version 450
#include <passflow/each.glsl>
#include "crowd.glsl"
#include "particles.glsl"
#include "tags.glsl"

readonly buffer Duration { float duration; };
readonly buffer SolidSpeed { float solid_speed; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
writeonly buffer Tags { Tag tags[]; };
// In front of each mover, and behind it.
buffer Crowds { uvec2 crowds[]; };

void each(uint i) {
    vec3 point = positions[i].xyz, velocity = velocities[i].xyz;
    float spacing = surface_scale.spacing, depth = (CROWD_DEPTH + 0.5) * spacing;
    Foot foot = nearest_foot(point, depth + duration * (length(velocity) + solid_speed), 0);
    tags[i] = Tag(NO_SITE, 0);
    if (!is_found(foot.site)) return;
    float closing = max(dot(surface_velocity(foot.site, point) - velocity, foot.normal), 0);
    float weight = min((depth + closing * duration - foot.gap) / spacing, 1);
    if (weight <= 0) return;
    tags[i] = Tag(foot.site, weight);
    uint side = uint(dot(foot.normal, face_of(corners_of(foot.site.triangle, 0))) < 0);
    uvec3 movers = passflow_movers_of(foot.site), shares = uvec3(round(CROWD_STEPS * heft_of(positions[i]) * weight * weights_of(foot.site)));
    for (int k = 0; k < 3; k++) atomicAdd(crowds[movers[k]][side], shares[k]);
}
