// One invocation takes a particle's new velocity from the faces around it.
#version 450
#include <passflow/each.glsl>
#include <passflow/mac_grid.glsl>
#include "../stepping/clock.glsl"
#include "spray.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Before { vec4 before[]; };
readonly buffer After { vec4 after[]; };
buffer Velocities { vec4 velocities[]; };
#ifdef AFFINE
writeonly buffer Gradients { vec4 gradients[][3]; };
#else
// The longest that the substep could have been, in s.
readonly buffer Longest { float longest; };
#endif
// `blurring` is the rate at which viscosity evens out what is too fine for the grid, in 1/s.
layout(push_constant) uniform Constants { float flip_share; float damping; float blurring; };

#define BEFORE(slot) before[slot][axis]
#define AFTER(slot) after[slot][axis]

// The grid's velocity before the substep, and after it.
vec2 gather(uint i, vec3 place, float flight, int axis) {
    Stencil stencil = face_stencil(place, axis);
    vec4 old = interpolate(stencil, SAMPLES(stencil, BEFORE)), falling = old + vec4(0, 0, 0, clock.kick * clock.gravity[axis]);
    vec4 new = mix(interpolate(stencil, SAMPLES(stencil, AFTER)), falling, flight);
#ifdef AFFINE
    gradients[i][axis] = vec4(new.xyz, 0);
#endif
    return vec2(old.w, new.w);
}

void each(uint i) {
    vec3 place = grid_place(positions[i].xyz);
    float flight = flight_at(place);
    mat2x3 on_grid = transpose(mat3x2(gather(i, place, flight, 0), gather(i, place, flight, 1), gather(i, place, flight, 2)));
    vec3 velocity = on_grid[1];
#ifndef AFFINE
    // Shorter substeps blend less, so that they do not make the liquid thicker.
    float kept = pow(max(flip_share, 1e-30), min(clock.step / longest, 1)) * exp(-blurring * clock.kick);
    velocity += kept * (velocities[i].xyz - on_grid[0]);
#endif
    velocities[i].xyz = velocity * exp(-damping * clock.kick);
}
