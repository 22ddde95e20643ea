// One invocation sets out a body, with the velocities that gravity alone and with its load would give it, or
// a collider.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "../stepping/travel.glsl"
#include "state.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Travels { Travel travels[]; };
// The force and the torque that a host applies.
readonly buffer Loads { Motion loads[]; };
writeonly buffer Bodies { Body bodies[]; };
writeonly buffer Falling { Motion falling[]; };
writeonly buffer Motions { Motion motions[]; };

void each(uint i) {
    if (i >= positions.length()) {
        Travel travel = travels[i - positions.length()];
        Pose pose = pose_at(travel, clock.start);
        float frame_rate = (clock.end - clock.start) / clock.step;
        bodies[i] = Body(pose.position, 0, pose.rotation, vec3(0), geometry_of[i], vec3(0), 0);
        falling[i] = motions[i] = Motion(frame_rate * motion_at(travel, vec3(0)), frame_rate * turn_of(travel));
        return;
    }
    Body body = bodies[i] = body_at(i);
    // Drag is integrated exactly, so a steady force acts for less than the whole step.
    float drag = geometries[geometry_of[i]].damping * clock.step, kept = exp(-drag);
    float time = clock.step * (drag < 0.01 ? 1 - drag / 2 : (1 - kept) / drag);
    Motion motion = falling[i] = Motion(kept * velocities[i].xyz + clock.gravity * time, kept * spins[i].xyz);
    add(motion, response_to(mobility_of(body), loads[i]), time);
    motions[i] = motion;
}
