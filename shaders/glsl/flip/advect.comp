// One invocation moves a particle through the flow by the midpoint rule, and keeps it out of solids.
#version 450
#include <passflow/each.glsl>
#include <passflow/mac_grid.glsl>
#include "../liquid/drag.glsl"
#include "../stepping/clock.glsl"
#include "spray.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Flow { vec4 flow[]; };
buffer Positions { vec4 positions[]; };
buffer Velocities { vec4 velocities[]; };
// `spacing` is in cells, as is the `clearance` that a particle keeps from solids.
layout(push_constant) uniform Constants { float spacing; float clearance; float drag; };

// What the solid that drags most takes from the velocity.
vec3 braking = vec3(0);

void rub(vec3 relative, vec3 normal, float gap) {
    vec3 loss = wall_drag(relative, normal, gap / spacing, drag * clock.step / (spacing * grid.cell_size));
    if (dot(loss, loss) > dot(braking, braking)) braking = loss;
}

#define FLOW(slot) flow[slot][axis]

float flow_at(vec3 place, int axis) {
    Stencil stencil = face_stencil(place, axis);
    return interpolate(stencil, SAMPLES(stencil, FLOW)).w;
}

vec3 within_domain(vec3 place) {
    return clamp(place, min(vec3(clearance), grid.extent / 2), max(grid.extent - clearance, grid.extent / 2));
}

#ifdef COLLIDERS
readonly buffer Solids { vec4 solids[]; };

#define GAP(slot) solids[slot].w

// In cells: too short to reach the middle of the thinnest solid.
const float STRIDE = 0.5;
const float MOST_STRIDES = 512;

vec4 solid_at(vec3 place) {
    Stencil stencil = corner_stencil(place);
    vec4 field = interpolate(stencil, SAMPLES(stencil, GAP));
    return vec4(field.xyz / max(length(field.xyz), 1e-6), field.w);
}

// Follows `path` as the nearest collider sees it, sliding along whatever it meets.
vec3 slide(vec3 start, vec3 path, inout vec3 velocity) {
    vec3 carried = solids[grid_slot(ivec3(start + 0.5))].xyz, drift = carried * clock.step / grid.cell_size;
    vec4 nearest = solid_at(start);
    float gap = nearest.w, span = length(path - drift);
    rub(velocity - carried, nearest.xyz, gap);
    if (gap > span + clearance) return path;
    float strides = clamp(ceil(span / STRIDE), 1, MOST_STRIDES);
    vec3 place = start, stride = (path - drift) * min(1 / strides, STRIDE / max(span, 1e-9));
    for (; strides > 0; strides--) {
        vec3 next = within_domain(place + stride + drift) - drift;
        vec4 solid = solid_at(next);
        if (solid.w < clearance) {
            next = within_domain(next + drift + solid.xyz * min(clearance - solid.w, 1)) - drift;
            velocity -= solid.xyz * min(dot(velocity - carried, solid.xyz), 0);
            solid.w = solid_at(next).w;
        }
        // Where a collider meets a wall, pushing out may lead further in.
        if (solid.w >= min(gap, clearance / 2)) place = next, gap = solid.w;
    }
    return place - start + drift;
}
#endif

void each(uint i) {
    vec3 position = positions[i].xyz, velocity = velocities[i].xyz, place = grid_place(position);
    float scale = clock.step / grid.cell_size;
    vec3 middle = place + velocity * scale / 2;
    vec3 path = scale * mix(vec3(flow_at(middle, 0), flow_at(middle, 1), flow_at(middle, 2)), velocity, flight_at(place));
#ifdef COLLIDERS
    path = slide(place, path, velocity);
#endif
    vec3 end = place + path, kept = within_domain(end), to_walls = min(place, grid.extent - place);
    for (int axis = 0; axis < 3; axis++) rub(velocity, AXES[axis], to_walls[axis]);
    velocity -= braking;
    positions[i].xyz = mix(grid.origin + kept * grid.cell_size, position + path * grid.cell_size, equal(kept, end));
    velocities[i].xyz = mix(velocity, vec3(0), greaterThan(velocity * (end - kept), vec3(0)));
}
