// One invocation takes a vertex's velocity toward the rigid motion of its piece, for a frame, and
// slows the spin of a piece that touches a collider.
#version 450
#include <passflow/each.glsl>
#include "rigid_motion.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
// As in `piece_motion.comp`.
readonly buffer Labels { uvec2 labels[]; };
readonly buffer Sums { mat4 sums[]; };
readonly buffer Touches { float touches[]; };
// Zero for a pinned vertex.
readonly buffer FreeMasses { float free_masses[]; };
readonly buffer Positions { vec4 positions[]; };
buffer Velocities { vec4 velocities[]; };
layout(push_constant) uniform Constants { float rate; float rolling_friction; };

void each(uint vertex) {
    if (free_masses[vertex] == 0) return;
    RigidMotion motion = fit_motion(sums[labels[vertex].x]);
    vec3 centre = motion.centre, drift = motion.drift, spin = motion.spin;
    vec3 arm = (positions[vertex] - positions[labels[vertex].y]).xyz - centre;
    vec3 deforming = velocities[vertex].xyz - drift - cross(spin, arm);
    // The torque is the coefficient times the piece's weight and its radius of gyration.
    float slowing = rolling_friction * length(timing.gravity) * timing.frame_time * 1.5 * inversesqrt(max(motion.spread, 1e-30));
    vec3 lost_spin = touches[labels[vertex].x] > 0 ? spin * min(slowing / max(length(spin), 1e-30), 1) : vec3(0);
    velocities[vertex].xyz -= cross(lost_spin, arm) + deforming * (1 - exp(-rate * timing.frame_time));
}
