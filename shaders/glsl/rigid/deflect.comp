// One invocation estimates how a manifold's two sides would be deflected, if they strike in this substep.
#version 450
#include <passflow/each.glsl>
#include "../contact/material.glsl"
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "deflection.glsl"
#include "geometry.glsl"
#include "manifold.glsl"

readonly buffer ClockBlock { Clock clock; };
// For each geometry.
readonly buffer Materials { ContactMaterial materials[]; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Motions { Motion motions[]; };
readonly buffer Fits { uint fits; };
readonly buffer Count { uint count; };
readonly buffer Degrees { uint degrees[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
buffer Raised { uint raised[]; };
// Whether any is beyond what contacts were sought for.
buffer IsShort { uint is_short; };

// A body that is pushed passes on at least this share, since what pushes it may be heavy.
const float PASSED_ON = 0.8;
// One with more manifolds than this knows its neighbours, and more would only slow the solve. Only a far blow counts.
const uint CROWDED = 6;
const float CROWDED_MARGIN = 3;

void deflect(uint body, vec3 change) {
    if (bodies[body].inverse_mass == 0) return;
    // To be stopped anywhere on its path is allowed for already.
    vec3 path = motions[body].linear * clock.step, end = path + change;
    vec3 deflection = end - path * clamp(dot(end, path) / max(dot(path, path), 1e-30), 0, 1);
    float share = degrees[body] > CROWDED ? CROWDED_MARGIN : MARGIN;
    float margin = share * geometries[bodies[body].geometry].thickness + length(clock.gravity) * clock.step * clock.step;
    if (!(length(deflection) > (1 + SPREAD) * length(deflection_of(body)) + margin)) return;
    atomicMax(raised[body], pack_deflection(deflection));
    atomicOr(is_short, 1);
}

void each(uint index) {
    if (index >= count || fits == 0) return;
    uint first = manifolds[index].body, second = manifolds[index].other;
    Body body = bodies[first], other = bodies[second];
    vec3 normal = manifolds[index].normal;
    float depth = -1e30;
    for (uint i = 0; i < manifolds[index].count; i++) {
        Point point = manifolds[index].points[i];
        vec3 velocity = velocity_at(motions[first], point.arm) - velocity_at(motions[second], point.arm + body.position - other.position);
        depth = max(depth, -dot(velocity, normal) * clock.step - max(point.gap, 0));
    }
    // The depth that each side's own deflection adds.
    vec2 added = max(vec2(-dot(deflection_of(first), normal), dot(deflection_of(second), normal)) + min(depth, 0), 0);
    float restitution = combined_restitution(materials[body.geometry], materials[other.geometry]);
    vec2 shares = vec2(body.inverse_mass, other.inverse_mass) * ((1 + restitution) / (body.inverse_mass + other.inverse_mass));
    vec2 kicks = shares * max(depth, 0) + clamp(shares, PASSED_ON, 1) * added.yx;
    deflect(first, normal * kicks.x);
    deflect(second, -normal * kicks.y);
}
