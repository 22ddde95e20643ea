// One invocation keeps a particle's path out of the solids, and trades an impulse with what it meets.
#version 450
#include <passflow/each.glsl>
#include <passflow/impulses.glsl>
#include "../liquid/drag.glsl"
#include "particles.glsl"
#include "yielding.glsl"

readonly buffer Step { float step; };
readonly buffer Before { vec4 before[]; };
buffer Positions { vec4 positions[]; };
buffer Velocities { vec4 velocities[]; };
// `drag` is as a liquid's `wall_drag`, and `viscosity` is kinematic.
layout(push_constant) uniform Constants { float radius; float mass; float friction; float drag; float viscosity; };

// Of the spacing, or of the distance from cloth: too short to reach the middle of anything.
const float STRIDE = 0.4;
const float MOST_STRIDES = 64;
// In spacings: a solid drags from this far.
const float DRAG_REACH = 1.5;

// Returns how far the end of the `path` must shift. `foot` is then where it last pressed, or else the nearest.
vec3 follow(vec3 start, vec3 path, out Foot foot, out bool has_pressed) {
    float spacing = surface_scale.spacing, closing = length(path) + surface_travel;
    float reach = closing + (drag + viscosity > 0 ? DRAG_REACH * spacing : radius);
    vec3 shift = vec3(0);
    Foot next = nearest_foot(start, reach, 0);
    foot = next, has_pressed = false;
    for (float share = 0; share < 1 && is_found(next.site);) {
        float stride = min(max(next.gap - radius, STRIDE * spacing), STRIDE * next.from_cloth);
        share = min(share + max(stride / max(closing, 1e-30), 1 / MOST_STRIDES), 1);
        next = nearest_foot(start + share * path + shift, reach, share);
        if (next.gap < radius) {
            // Squeezed against cloth, it stays on its side.
            bool is_cloth = passflow_solid_of(next.site).is_closed == 0;
            float push = min(radius - next.gap, next.from_cloth * (is_cloth ? 1 : 0.5));
            shift += push * next.normal, next.from_cloth += is_cloth ? 0 : -push;
            foot = next, has_pressed = true;
        } else if (!has_pressed) {
            foot = next;
        }
    }
    return shift;
}

void each(uint i) {
    vec4 position = positions[i];
    Foot foot;
    bool has_pressed;
    vec3 point = position.xyz + follow(before[i].xyz, position.xyz - before[i].xyz, foot, has_pressed);
    if (!is_found(foot.site)) return;

    float spacing = surface_scale.spacing, gap = max(foot.gap / spacing, 0.5);
    vec3 relative = velocities[i].xyz - surface_velocity(foot.site, point);
    float rise = dot(relative, foot.normal), stop = has_pressed ? max(-rise, 0) : 0;
    vec3 slip = relative - rise * foot.normal;
    float shearing = viscosity * phase_of(i).y * step / (gap * spacing * spacing) * clamp(DRAG_REACH - gap, 0, 1);
    float held = combined_friction(friction, friction_at(foot.site)) * stop / max(length(slip), 1e-30);
    vec3 loss = slip * min(held + shearing / (1 + shearing), 1);
    loss += wall_drag(slip - loss, foot.normal, gap, drag * step / spacing);

    vec3 change = stop * foot.normal - loss;
    float share = 1 / (1 + yielding(foot.site, point, change, mass));
    give_impulse(foot.site, point, -mass * heft_of(i, position) * share * change);
    velocities[i].xyz += share * change;
    // What friction holds must not creep.
    point -= slip * (share * min(held, 1) * step);
    if (has_pressed) positions[i].xyz = clamp(point, surface_scale.low + radius, surface_scale.high - radius);
}
