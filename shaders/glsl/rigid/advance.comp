// One invocation moves a body through the substep.
#version 450
#include <passflow/each.glsl>
#include <passflow/quaternion.glsl>
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "geometry.glsl"
#include "island.glsl"
#include "lists.glsl"
#include "tumbling.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Motions { Motion motions[]; };
// These move a body, and leave its velocity alone.
readonly buffer Corrections { Motion corrections[]; };
// As in `bounce.comp`.
readonly buffer Surpluses { Motion surpluses[]; };
buffer Positions { vec4 positions[]; };
buffer Rotations { vec4 rotations[]; };
writeonly buffer Velocities { vec4 velocities[]; };
writeonly buffer Spins { vec4 spins[]; };
writeonly buffer Losses { float losses[]; };
// Whether any body that has a contact goes far enough to sink too deep.
buffer IsStirred { uint is_stirred; };

#include "carriers.glsl"
#include "loss.glsl"
#include "motion_clamping.glsl"

// A body keeps up with a collider if it differs by under this share of what the collider's spin gives it.
const float IN_STEP = 0.05;
// In thicknesses. So short a way adds no overlap that matters.
const float SHORT_WAY = 0.005;

// A velocity takes a body along the tangent. If it turns with a collider, this bends its path into the arc.
vec3 sagitta(uint body, float size) {
    uint carrier = carriers[roots[body]];
    for (uint first = starts[body], at = starts[body + 1]; at > first && is_collider(entries[at - 1].partner); at--) {
        Manifold manifold = manifolds[entries[at - 1].manifold];
        bool presses = manifold.points[0].impulse != vec3(0) || manifold.points[manifold.count - 1].impulse != vec3(0);
        if (presses && motions[manifold.other].angular != vec3(0)) carrier = manifold.other;
    }
    if (carrier == 0) return vec3(0);
    Motion carried = motion_near(carrier, body);
    vec3 arm = bodies[body].position - bodies[carrier].position, turn = carried.angular * clock.step;
    float lag = distance(motions[body].linear, carried.linear) + size * distance(motions[body].angular, carried.angular);
    if (lag >= IN_STEP * length(carried.angular) * (length(arm) + size)) return vec3(0);
    return quaternion_displacement(turned(vec4(0, 0, 0, 1), turn), arm) - cross(turn, arm);
}

void each(uint i) {
    Body body = bodies[i];
    Geometry geometry = geometries[body.geometry];
    Motion motion = motions[i], correction = corrections[i];
    losses[i] = loss_of(i, motion, surpluses[i]);
    if (motion == STILL && correction == STILL && surpluses[i] == STILL) {
        velocities[i] = spins[i] = vec4(0);
        return;
    }
    // The corrections of a column add up towards its top.
    float gentle = 2 * gentle_speed(geometry.thickness, clock.gravity, clock.step) + length(motion.linear);
    // A link must go just where its joints have been solved for.
    bool is_free = body.link == 0;
    if (is_free) correction.linear *= gentle / max(length(correction.linear), gentle);
    float speed = length(motion.linear + correction.linear) + length(motion.angular + correction.angular) * length(geometry.half_sides);
    for (uint at = starts[i]; at < starts[i + 1] && is_free && speed * clock.step > 0; at++) {
        if (speed * clock.step > SHORT_WAY * manifolds[entries[at].manifold].thickness) atomicOr(is_stirred, 1), speed = 0;
    }
    vec3 momentum = inertia_of(geometry, quaternion_to_matrix(body.rotation)) * motion.angular;
    float share = 1;
    vec3 rates, bend = vec3(0);
    if (is_free) share = safe_share(i, geometry, clock.step), bend = sagitta(i, geometry.thickness);
    mat3 principal = principal_axes(inertia_of(geometry, mat3(1)), geometry.mass, clock.step, rates);
    vec4 rotation = tumbled(principal, rates, body.rotation, share * momentum);
    momentum += inertia_of(geometry, quaternion_to_matrix(body.rotation)) * surpluses[i].angular;
    vec3 spin = inverse_of_inertia(inertia_of(geometry, quaternion_to_matrix(normalize(rotation)))) * momentum;
    // The correction turns the spin with the body, which keeps its energy.
    vec4 righting = turned(vec4(0, 0, 0, 1), correction.angular * clock.step);
    positions[i] = vec4(body.position + ((share * motion.linear + correction.linear) * clock.step + bend), 0);
    rotations[i] = normalize(turned(rotation, correction.angular * clock.step));
    velocities[i] = vec4(motion.linear + surpluses[i].linear, 0);
    spins[i] = vec4(quaternion_rotate(righting, spin), 0);
}
