// A body's contacts with what holds it up, as springs to the ground that start with the forces of its
// own step. Without them a light body would give way under a heavy one. Define `meet`.
#include "../../collision/spring.glsl"
#include "../../stepping/clock.glsl"
#include "../manifold.glsl"
#include "corners.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer OwnClock { Clock own_clock; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Displacement { mat4 displacement[]; };
#include "../supports.glsl"

// The mass of all that may rest on a body.
uniform Burden { float mass; } burden;

void meet(Spring spring, vec3 normal, vec3 arm);

// Returns what the displacement adds to the props' force and torque.
Motion meet_props(uint body) {
    Motion moved = fitted_to(arms[body], displacement[body]), change = STILL;
    float mass = 4 * arms[body][0].w;
    float stiffness = clamp(burden.mass, mass, 1e4 * mass) * 4 / (clock.step * clock.step);
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        if (!is_held_by(body, entries[at])) continue;
        uint index = entries[at].manifold, first = manifolds[index].body;
        float side = first == body ? 1 : -1, friction = manifolds[index].friction;
        vec3 normal = side * manifolds[index].normal, between = positions[first].xyz - positions[body].xyz;
        for (uint i = 0; i < manifolds[index].count; i++) {
            Point point = manifolds[index].points[i];
            vec3 arm = point.arm + between, shift = velocity_at(moved, arm);
            vec3 preload = side * point.impulse / (own_clock.step * stiffness);
            float pressed = max(dot(preload, normal), 0), rise = dot(shift, normal);
            float depth = pressed - rise - (pressed > 0 ? 0 : max(point.gap, 0));
            // Friction that slides keeps its force.
            bool holds = is_stuck(preload, normal, friction);
            vec3 drag = holds ? preload - pressed * normal : vec3(0), stretch = shift - rise * normal - drag;
            float limit = holds ? friction * clamp(depth, 0, pressed) : 0;
            Spring spring = Spring(stretch, depth, min(limit / max(length(stretch), 1e-30), 1), stiffness, limit, 0);
            add(change, impulse_at((max(depth, 0) - pressed) * normal - spring.held * stretch - drag, arm), stiffness);
            meet(spring, normal, arm);
        }
    }
    return change;
}
