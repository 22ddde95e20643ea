// One invocation moves a particle through the flow by the midpoint rule, and keeps it out of solids.
#version 450
#include <passflow/each.glsl>
#include <passflow/mac_grid.glsl>
#include "../liquid/drag.glsl"
#include "spray.glsl"
#ifdef COLLIDERS
#define ONLY_NEAR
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

// In spacings.
const float DRAG_REACH = 1.5;

vec3 move(vec3 point, vec3 place, vec3 path, inout vec3 velocity) {
    uint slot = grid_slot(ivec3(place + 0.5));
    float to_corner = distance(place, floor(place + 0.5)), closing = length(path) + solid_speed * clock.step, reach = closing + DRAG_REACH * spacing;
    vec2 gaps = grid.cell_size * (vec2(solids[slot].w, thin.length() > 0 ? thin[slot].w : 1e9) - to_corner);
    uint mask = (gaps.x < reach ? THICK_SOLIDS : 0) | (gaps.y < reach ? THIN_SOLIDS : 0);
    if (mask == 0) return within_domain(point + path, velocity);
    Sliding by = Sliding(spacing, clearance, closing, max(reach, -gaps.x), mask);
    Nearest solid = nearest_solid(point, by.reach, clock.start, mask);
    rub(velocity - solid.velocity, solid.normal, solid.distance);
    return solid.distance > closing + clearance ? within_domain(point + path, velocity) : slide(by, solid, point, path, velocity);
}
#else
#define move(point, place, path, velocity) within_domain(point + path, velocity)
#endif

void each(uint i) {
    vec3 position = positions[i].xyz, velocity = velocities[i].xyz, place = grid_place(position);
    vec3 middle = place + velocity * clock.step / grid.cell_size / 2, to_walls = grid.cell_size * min(place, grid.extent - place);
    vec3 path = clock.step * mix(vec3(flow_at(middle, 0), flow_at(middle, 1), flow_at(middle, 2)), velocity, flight_at(i, place));
    positions[i].xyz = move(position, place, path, velocity);
    for (int axis = 0; axis < 3; axis++) rub(velocity, AXES[axis], to_walls[axis]);
    velocities[i].xyz = velocity - braking;
}
