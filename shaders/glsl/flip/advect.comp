// One invocation moves a particle through the flow by the midpoint rule, and keeps it out of solids.
#version 450
#include <passflow/each.glsl>
#include <passflow/mac_grid.glsl>
#include "../liquid/drag.glsl"
#include "spray.glsl"
#ifdef COLLIDERS
#define ONLY_NEAR
#include "../liquid/solids.glsl"
#include "../liquid/slide.glsl"
#else
#include "../stepping/clock.glsl"
readonly buffer ClockBlock { Clock clock; };
#endif

readonly buffer Flow { vec4 flow[]; };
buffer Positions { vec4 positions[]; };
buffer Velocities { vec4 velocities[]; };
// `spacing` is in m, as is the `clearance` that a particle keeps from solids.
layout(push_constant) uniform Constants { float spacing; float clearance; float drag; };

// What the solid that drags most takes from the velocity.
vec3 braking = vec3(0);

void rub(vec3 relative, vec3 normal, float gap) {
    vec3 loss = wall_drag(relative, normal, gap / spacing, drag * clock.step / spacing);
    if (dot(loss, loss) > dot(braking, braking)) braking = loss;
}

#define FLOW(slot) flow[slot][axis]

float flow_at(vec3 place, int axis) {
    Stencil stencil = face_stencil(place, axis);
    return interpolate(stencil, SAMPLES(stencil, FLOW)).w;
}

vec3 within_domain(vec3 point, inout vec3 velocity) {
    vec3 half_sides = grid.extent * grid.cell_size / 2, margin = min(vec3(clearance), half_sides);
    vec3 kept = clamp(point, grid.origin + margin, grid.origin + 2 * half_sides - margin);
    velocity = mix(velocity, vec3(0), greaterThan(velocity * (point - kept), vec3(0)));
    return kept;
}

#ifdef COLLIDERS
// These three are as in `sample_solids.comp`.
readonly buffer Solids { vec4 solids[]; };
readonly buffer Thin { vec4 thin[]; };
readonly buffer SolidSpeed { float solid_speed; };

// In cells: the most by which the grid's distance from a thick collider may be too long.
const float DOUBT = 0.3;

#define GAP(slot) solids[slot].w

// What the grid knows of the nearest thick collider, and in `to_thin` a distance that no thin one is within.
Nearest sampled_at(vec3 point, out float to_thin) {
    vec3 place = grid_place(point);
    uint slot = grid_slot(ivec3(place + 0.5));
    Stencil stencil = corner_stencil(place);
    vec4 field = interpolate(stencil, SAMPLES(stencil, GAP));
    to_thin = thin.length() > 0 ? grid.cell_size * (thin[slot].w - distance(place, floor(place + 0.5))) : 1e30;
    return Nearest(grid.cell_size * field.w, field.xyz / max(length(field.xyz), 1e-6), solids[slot].xyz, 0);
}

Nearest obstacle_at(vec3 point, float share) {
    float to_thin, travel = solid_speed * timing.frame_time * (share - clock.start);
    Nearest sampled = sampled_at(point, to_thin);
    bool is_by_thick = sampled.distance - travel < clearance + DOUBT * grid.cell_size, is_by_thin = to_thin - travel < 1.5 * spacing;
    sampled.distance = min(sampled.distance, to_thin) - travel;
    if (!is_by_thick && !is_by_thin) return sampled;
    float reach = (is_by_thin ? 1.5 : 0.6) * spacing - 2 * min(sampled.distance, 0);
    Nearest exact = nearest_solid(point, reach, share, is_by_thin ? ALL_SOLIDS : THICK_SOLIDS);
    return exact.normal == vec3(0) && !is_by_thin ? Nearest(max(sampled.distance, reach), sampled.normal, sampled.velocity, 0) : exact;
}

vec3 move(vec3 point, vec3 path, inout vec3 velocity) {
    float to_thin, closing = length(path) + solid_speed * clock.step;
    Nearest solid = sampled_at(point, to_thin);
    bool has_thin = to_thin < closing + 1.5 * spacing;
    if (has_thin) solid = obstacle_at(point, clock.start);
    rub(velocity - solid.velocity, solid.normal, solid.distance);
    bool is_clear = solid.distance > closing + clearance + DOUBT * grid.cell_size;
    return is_clear ? within_domain(point + path, velocity) : slide(Sliding(spacing, clearance, closing, has_thin), solid, point, path, velocity);
}
#else
#define move(point, path, velocity) within_domain(point + path, velocity)
#endif

void each(uint i) {
    vec3 position = positions[i].xyz, velocity = velocities[i].xyz, place = grid_place(position);
    vec3 middle = place + velocity * clock.step / grid.cell_size / 2, to_walls = grid.cell_size * min(place, grid.extent - place);
    vec3 path = clock.step * mix(vec3(flow_at(middle, 0), flow_at(middle, 1), flow_at(middle, 2)), velocity, flight_at(i, place));
    positions[i].xyz = move(position, path, velocity);
    for (int axis = 0; axis < 3; axis++) rub(velocity, AXES[axis], to_walls[axis]);
    velocities[i].xyz = velocity - braking;
}
