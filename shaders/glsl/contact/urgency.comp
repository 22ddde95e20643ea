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

float term(uint i) {
    float least = least_impact_speed(clock.gravity, clock.step / (1 - clock.start), thickness) * clock.step, after = 0;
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
