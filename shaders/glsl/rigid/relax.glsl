// Projected Gauss-Seidel on one manifold.
#include "body.glsl"
#include "manifold.glsl"
#include "one_group.glsl"
#include "yielding.glsl"

readonly buffer Bodies { Body bodies[]; };
STAGED buffer Manifolds { Manifold manifolds[]; };

// Its coefficient, and the shear that its preload allows besides.
vec2 friction_of(uint manifold) {
    return manifolds[manifold].friction * vec2(1, manifolds[manifold].preload);
}

// The nearest friction that `pressure` along the normal allows, added to that.
vec3 within_cone(float pressure, vec3 shear, vec3 normal, vec2 friction) {
    float limit = friction.x * pressure + friction.y, size = length(shear);
    return pressure * normal + (size > limit ? shear * (limit / size) : shear);
}

// A point's next impulse, where `mobility` turns a change in it into one in its `velocity`.
vec3 relaxed(Point point, vec3 normal, vec2 friction, mat3 mobility, vec3 velocity) {
    vec3 yielding = mobility * normal;
    float softness = dot(normal, yielding), before = dot(point.impulse, normal);
    float pressure = max(before + (point.target - dot(velocity, normal)) / softness, 0);
    velocity += yielding * (pressure - before);

    // One step for both tangents, so that friction ends up against the slip: the softer one's.
    float mean = (trace(mobility) - softness) / 2;
    float squares = double_dot(mobility, mobility) - 2 * dot(yielding, yielding) + softness * softness;
    vec3 trial = point.impulse - velocity / (mean + sqrt(max(squares / 2 - mean * mean, 0)));
    return within_cone(pressure, trial - normal * dot(trial, normal), normal, friction);
}

// Each side moves as if it were `split` times lighter.
void relax(uint index, vec2 split, inout Motion first, inout Motion second) {
    Body body = bodies[manifolds[index].body], other = bodies[manifolds[index].other];
    Yielding own = yielding_of(body), others = yielding_of(other);
    vec3 normal = manifolds[index].normal, between = body.position - other.position;
    vec2 friction = friction_of(index);
    float pressure = 0;
    // Each point is fetched while the last is solved.
    Point next = manifolds[index].points[0];
    for (uint i = 0, count = manifolds[index].count; i < count; i++) {
        Point point = next;
        next = manifolds[index].points[min(i + 1, count - 1)];
        vec3 arm = point.arm, other_arm = arm + between;
        mat3 mobility = split.x * mobility_at(own, arm) + split.y * mobility_at(others, other_arm);
        vec3 velocity = velocity_at(first, arm) - velocity_at(second, other_arm);
        vec3 impulse = relaxed(point, normal, friction, mobility, velocity);
        add(first, response_to(own, impulse_at(impulse - point.impulse, arm)), split.x);
        add(second, response_to(others, impulse_at(impulse - point.impulse, other_arm)), -split.y);
        manifolds[index].points[i].impulse = impulse;
        pressure += dot(impulse, normal);
    }
    if (manifolds[index].rolling == 0 || manifolds[index].count == 0) return;
    mat3 own_yield = split.x * turning_of(own), others_yield = split.y * turning_of(others);
    vec3 before = manifolds[index].torque, spin = first.angular - second.angular;
    // The step is the same about every axis, so that the torque ends up against the spin.
    vec3 torque = before - spin / sqrt(double_dot(own_yield + others_yield, own_yield + others_yield));
    torque *= min(manifolds[index].rolling * pressure / max(length(torque), 1e-30), 1);
    first.angular += own_yield * (torque - before), second.angular -= others_yield * (torque - before);
    manifolds[index].torque = torque;
}
