// One invocation takes a particle's new velocity from the faces around it.
#version 450
#include <passflow/each.glsl>
#include <passflow/mac_grid.glsl>
#include "../liquid/phases.glsl"
#include "../stepping/clock.glsl"
#ifdef SPRAY
#include "spray.glsl"
#endif

readonly buffer ClockBlock { Clock clock; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Before { vec4 before[]; };
readonly buffer After { vec4 after[]; };
buffer Velocities { vec4 velocities[]; };
#ifdef AFFINE
writeonly buffer Gradients { vec4 gradients[][3]; };
#endif
// The longest that the substep could have been, in s.
readonly buffer Longest { float longest; };
// `blurring` is the rate at which viscosity evens out what is too fine for the grid, in 1/s. `cohesion` is
// the acceleration that surface tension gives a bump of one cell.
layout(push_constant) uniform Constants { float flip_share; float damping; float blurring; float cohesion; };

#define BEFORE(slot) before[slot][axis]
#define AFTER(slot) after[slot][axis]

// A component of the particle's new velocity, given what it has `kept` of its own `velocity`.
float gather(uint i, vec3 place, float flight, float kept, float velocity, int axis) {
    Stencil stencil = face_stencil(place, axis);
    vec4 old = vec4(0), new = interpolate(stencil, SAMPLES(stencil, AFTER));
    if (flight > 0 || kept > 0) old = interpolate(stencil, SAMPLES(stencil, BEFORE));
    new = mix(new, old + vec4(0, 0, 0, clock.kick * clock.gravity[axis]), flight);
#ifdef AFFINE
    gradients[i][axis].xyz = new.xyz;
#endif
    return new.w + kept * (velocity - old.w);
}

void each(uint i) {
    vec3 place = grid_place(positions[i].xyz), own = velocities[i].xyz;
    float flight = 0, unblurred = exp(-blurring * phase_of(i).y * clock.kick);
#ifdef SPRAY
    flight = flight_at(i, place) * unblurred;
#endif
    // Shorter substeps blend less, so that they do not make the liquid thicker.
    float kept = flip_share > 0 ? pow(flip_share, min(clock.step / longest, 1)) * unblurred : 0;
    vec3 velocity = vec3(
        gather(i, place, flight, kept, own.x, 0),
        gather(i, place, flight, kept, own.y, 1),
        gather(i, place, flight, kept, own.z, 2));
#ifdef SPRAY
    if (cohesion > 0 && flight > 0) {
        // The grid does not see a lone particle that is leaving the surface, but its tension holds on to it.
        Stencil stencil = centre_stencil(place);
        vec4 depth = interpolate(stencil, SAMPLES(stencil, DEPTH));
        velocity += 2 * cohesion * clock.kick * flight * smoothstep(-1.0, 0.0, depth.w) * depth.xyz;
    }
#endif
    velocities[i].xyz = velocity * exp(-damping * clock.kick);
}
