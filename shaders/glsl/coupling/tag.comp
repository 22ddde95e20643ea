// One invocation adds a particle to the crowds of the movers that it is near, or soon will be.
#version 450
#include <passflow/each.glsl>
#include <passflow/impulses.glsl>
#include "crowd.glsl"
#include "particles.glsl"
#include "tags.glsl"

readonly buffer Duration { float duration; };
readonly buffer SolidSpeed { float solid_speed; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
writeonly buffer Tags { Tag tags[]; };
buffer Crowds { Crowd crowds[]; };
layout(push_constant) uniform Constants { float particle_mass; };

// In spacings: where a particle stops being near, and where it stops touching.
const float NEAR = 3, TOUCHING = 0.85;

void each(uint i) {
    vec3 point = positions[i].xyz, velocity = velocities[i].xyz;
    float spacing = surface_scale.spacing;
    Foot foot = nearest_foot(point, NEAR * spacing + duration * (length(velocity) + solid_speed), 0);
    tags[i] = Tag(NO_SITE, 0);
    if (!is_found(foot.site)) return;
    vec3 relative = velocity - surface_velocity(foot.site, point);
    float gap = (foot.gap + min(dot(relative, foot.normal), 0) * duration) / spacing;
    if (gap >= NEAR) return;
    vec2 weights = clamp(vec2(NEAR - gap, (TOUCHING - gap) / 0.3), 0, 1);
    tags[i] = Tag(foot.site, weights.x);
    weights *= heft_of(i, positions[i]);
    give_impulse(foot.site, point, particle_mass * weights.y * relative);
    uvec3 movers = passflow_movers_of(foot.site);
    for (int k = 0; k < 3; k++) {
        uvec2 shares = uvec2(round(CROWD_STEPS * weights * weights_of(foot.site)[k]));
        atomicAdd(crowds[movers[k]].near, shares.x), atomicAdd(crowds[movers[k]].touching, shares.y);
    }
}
