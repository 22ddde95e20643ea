// One workgroup finds, over a block of vertices, the greatest share of the rest of the frame that comes
// after an impact on a collider.
#version 450
#define CONSTANTS float thickness;
#define COMBINE max
#define IDENTITY 0
#include "../ops/reduce.glsl"
#include "../soft_body/impact.glsl"
#include "../stepping/clock.glsl"
#include "contact.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Surface { uint surface[]; };
readonly buffer Contacts { Contact contacts[]; };
readonly buffer Falling { vec4 falling[]; };
// With the mass in `w`.
readonly buffer Momentum { vec4 momentum; };
// As `squeeze.comp` gives it for the last step.
readonly buffer Pressing { vec4 pressing; };

float term(uint i) {
    // A body in a press cannot rebound, unless the blow is more than what the press gives it in a frame.
    float frame_time = clock.step / (1 - clock.start), squeeze = (pressing.w - length(pressing.xyz)) / 2;
    float least = max(least_impact_speed(clock.gravity, frame_time, thickness), squeeze * frame_time / momentum.w) * clock.step, after = 0;
    vec3 path = falling[surface[i]].xyz, drift = momentum.xyz * (clock.step / momentum.w);
    for (uint at = SLOTS * i; at < SLOTS * (i + 1); at++) {
        Contact contact = contacts[at];
        float closing = dot(contact.normal, contact.surface_motion - path), depth = -gap_after(contact, path);
        vec3 passing = contact.surface_motion - drift;
        bool is_fast = closing > least && (dot(contact.normal, passing) > least || closing > ROLLING * length(passing));
        if (is_fast && depth > 0) after = max(after, min(depth / closing, 1));
    }
    return after;
}
