// One invocation gives a held body the impulse that sends its held point toward the hand.
#version 450
#include <passflow/each.glsl>
#include <passflow/quaternion.glsl>
#include "../stepping/grip.glsl"
#include "body.glsl"
#include "geometry.glsl"

// The hardest pull, for each kilogram of the body, in N. It can draw a brick from under others.
const float STRENGTH = 200;

uniform Timing { vec3 gravity; float frame_time; } timing;
// `arm` runs from the centre of mass to the held point, in the body's own frame.
uniform Hand { vec3 target; uint body; vec3 arm; } hand;
readonly buffer GeometryOf { uint geometry_of[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Rotations { vec4 rotations[]; };
buffer Velocities { vec4 velocities[]; };
buffer Spins { vec4 spins[]; };

void each(uint) {
    uint i = hand.body;
    Geometry geometry = geometries[geometry_of[i]];
    mat3 axes = quaternion_to_matrix(rotations[i]);
    float h = timing.frame_time, most = STRENGTH * h;
    vec3 arm = axes * hand.arm, gap = hand.target - positions[i].xyz - arm;
    float kept = 1 - drag_rate(h) * h;
    Motion motion = Motion(kept * velocities[i].xyz, kept * spins[i].xyz);
    vec3 change = min(CLOSING_RATE, 0.5 / h) * gap - velocity_at(motion, arm) - timing.gravity * h;

    // A pull turns the arm toward itself. More inertia keeps a small body from overshooting that.
    mat3 inertia = inertia_of(geometry, axes) + mat3(geometry.mass * min(length(change), most) * h * length(arm));
    Mobility mobility = Mobility(1 / geometry.mass, inverse_of_inertia(inertia));
    vec3 kick = no_longer_than(most, inverse(geometry.mass * mobility_at(mobility, arm)) * change);
    add(motion, response_to(mobility, impulse_at(geometry.mass * kick, arm)), 1);
    velocities[i].xyz = motion.linear;
    spins[i].xyz = motion.angular;
}
