// One invocation stops the flow into solids on a slot's closed faces, and lets it slip along them as far as viscosity does.
#version 450
#include <passflow/each_slot.glsl>
#include "walls.glsl"

readonly buffer Step { float step; };
readonly buffer Openings { vec4 openings[]; };
readonly buffer Solids { vec4 solids[]; };
readonly buffer Thin { vec4 thin[]; };
readonly buffer SolidFlow { vec4 solid_flow[]; };
buffer Velocities { vec4 velocities[]; };
// As in `gather.comp`.
layout(push_constant) uniform Constants { float blurring; };

#define GAP(slot) solids[slot].w

float slipping(ivec3 cell, uint slot, int axis) {
    vec3 place = cell + 0.5 * (1 - AXES[axis]);
    Stencil corners = corner_stencil(place);
    vec3 normal = interpolate(corners, SAMPLES(corners, GAP)).xyz;
    if (thin.length() > 0 && thin[slot].w < solids[slot].w) normal = thin[slot].xyz;
    normal /= max(length(normal), 1e-6);
    vec3 own = velocities[slot].xyz, relative = own - solid_flow[slot].xyz;
    return own[axis] - normal[axis] * dot(normal, relative);
}

void each(ivec3 cell, uint slot) {
    vec3 own = velocities[slot].xyz;
    bvec3 is_closed = equal(openings[slot].xyz, vec3(0)), is_wall = equal(within_walls(cell), vec3(0));
#ifdef COLLIDERS
    if (any(is_closed) && solids[slot].w > -2 && grid_has(cell)) {
        vec3 slipped = vec3(slipping(cell, slot, 0), slipping(cell, slot, 1), slipping(cell, slot, 2));
        own = mix(own, mix(solid_flow[slot].xyz, slipped, exp(-blurring * step)), is_closed);
    }
#endif
    velocities[slot].xyz = mix(own, vec3(0), is_wall);
}
