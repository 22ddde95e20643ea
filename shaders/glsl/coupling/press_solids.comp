// One invocation lets the nearest solid push a continuum's particle, and pushes that back.
#version 450
#include <passflow/each.glsl>
#include <passflow/impulses.glsl>
#include "particles.glsl"
#include "penalty.glsl"
#include "yielding.glsl"

buffer Changes { vec4 changes[]; };

void each(uint particle) {
    vec4 position = positions[particle];
    recall(particle);
    float reach = touched[particle] > UNTOUCHED ? REACH * radius : radius + length(velocity) * clock.step + surface_travel;
    Foot foot = nearest_foot(position.xyz, reach, 0);
    vec3 change = vec3(0);
    if (is_found(foot.site)) {
        meet(surface_triangles[foot.site.triangle].solid, foot.gap, foot.normal, surface_velocity(foot.site, position.xyz), friction_at(foot.site));
        change = respond();
        // A solid that is lighter than its crowd gets softer springs, which it would else outrun.
        change /= max(yielding(foot.site, position.xyz, change, mass), 1);
        give_impulse(foot.site, position.xyz, -mass * heft_of(particle, position) * change);
        changes[particle].xyz += change;
    }
    conclude(particle, change);
}
