// One invocation finds the manifold of a candidate pair, if it has one, and counts it for its bodies.
#version 450
#include <passflow/each.glsl>
#include <passflow/float.glsl>
#include "../contact/material.glsl"
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "convex.glsl"
#include "axis.glsl"
#include "clip.glsl"
#include "manifold.glsl"
#ifdef MESHES
#include "earlier.glsl"
#include "triangle.glsl"
#endif

readonly buffer ClockBlock { Clock clock; };
// For each geometry.
readonly buffer Materials { ContactMaterial materials[]; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Motions { Motion motions[]; };
readonly buffer CandidateCount { uint candidate_count; };
readonly buffer Candidates { uvec2 candidates[]; };
buffer Count { uint count; };
buffer Degrees { uint degrees[]; };
writeonly buffer Manifolds { Manifold manifolds[]; };
// Where each stands in its two bodies' lists, until those are sorted.
writeonly buffer Places { uvec2 places[]; };

#include "parts.glsl"
#ifdef JOINTS
#include "joints/filter.glsl"
#endif

#define BODY_COUNT (degrees.length() - 1)

void append(Manifold manifold) {
    uint at = atomicAdd(count, 1);
    if (at >= manifolds.length()) return;
    manifolds[at] = manifold;
    bool is_pair = manifold.other < BODY_COUNT;
    places[at] = uvec2(atomicAdd(degrees[manifold.body], 1), is_pair ? atomicAdd(degrees[manifold.other], 1) : 0);
}

void each(uint candidate) {
    if (candidate >= candidate_count) return;
    uvec2 leaves = candidates[candidate];
    bool is_pair = leaves.y < order.length();
    if (is_pair && order[leaves.y] < order[leaves.x]) leaves = leaves.yx;
    uvec2 own = parts[order[leaves.x]], others = is_pair ? parts[order[leaves.y]] : uvec2(BODY_COUNT + leaves.y - order.length());
    if (own.x == others.x) return;
    Manifold made;
    made.body = own.x, made.key = made.other = others.x;
#ifdef MESHES
    bool is_tile = made.key >= bodies.length();
    if (is_tile) made.other = BODY_COUNT + collider_of(made.key - bodies.length());
#endif
    Body body = bodies[made.body], other = bodies[made.other];
    ContactMaterial material = materials[body.geometry], other_material = materials[other.geometry];
    if (passes_through(material, other_material)) return;
#ifdef JOINTS
    if (are_joined(made.body, made.other)) return;
#endif
    Part part = part_of(made.body, own.y, clock.step), other_part = part_of(made.other, is_pair ? others.y : other.geometry, clock.step);
    Geometry geometry = part.geometry, other_geometry = other_part.geometry;
    Convex first = convex_of(geometry, part.rotation, part.arm);
    Convex second = convex_of(other_geometry, other_part.rotation, other.position - body.position + other_part.arm);
    made.thickness = min(geometry.thickness, other_geometry.thickness);
    made.parts = geometry.part << 16 | other_geometry.part;

    // Either may be stopped within the substep, so only their approaches count.
    Motion other_motion = motions[made.other];
    vec3 path = part.path, other_path = is_pair ? other_part.path : velocity_at(other_motion, first.centre - second.centre) * clock.step;
    float swing = part.swing + (is_pair ? other_part.swing : swing_of(geometry, other_motion.angular, clock.step));
    float rounding = geometry.rounding + other_geometry.rounding;
    float reach = rounding + MARGIN * made.thickness + swing;
#ifdef MESHES
    Tile tile;
    if (is_tile) {
        uint old = find_earlier(made.body, made.key, made.parts);
        tile = tile_of(made.key - bodies.length(), second, first.centre, geometry.thickness, old == NONE ? vec3(0) : earlier[old].normal);
        if (!tile.is_facing) return;
        second = tile.shape;
    }
#endif
    Axis axis = best_axis(first, second, made.thickness, reach + length(path) + length(other_path) + length(part.deflection) + length(other_part.deflection));
    // Gravity's part of the path is left out, since the ground may take it up.
    vec3 fall = is_pair ? vec3(0) : clock.gravity * clock.step * clock.step;
    axis = axis_in_passing(first, second, axis, path - other_path - fall, made.thickness);
    bool is_strict = false;
#ifdef MESHES
    bool has_sunk = is_tile && dot(first.centre - second.centre, second.half_sides) < 0 && colliders[made.other - BODY_COUNT].kind == OPEN_MESH;
    if (has_sunk) axis = axis_along(first, second, second.half_sides);
    is_strict = is_tile && (dot(axis.normal, second.half_sides) > 1 - 1e-6 || !is_exposed(tile, axis.normal));
    if (is_strict) axis.normal = second.half_sides, axis.on_first = support(first, -axis.normal);
#endif
    reach += max(-dot(path, axis.normal), 0) + max(dot(other_path, axis.normal), 0);
    reach += max(-dot(part.deflection, axis.normal), 0) + max(dot(other_part.deflection, axis.normal), 0);
    if (axis.separation >= reach) return;

    vec4 chosen[4];
    Patch area = patch_between(first, second, axis, made.thickness, reach, is_strict);
    made.count = choose_four(area, 2e-3 * made.thickness, chosen);
    if (made.count == 0) return;
    for (uint i = 0; i < 4; i++) {
        // Two bodies take their impulses at one point, which keeps their angular momentum.
        float gap = chosen[i].w - rounding, outward = geometry.rounding + (is_pair ? gap / 2 : 0);
        made.points[i] = Point(chosen[i].xyz - outward * axis.normal, gap, vec3(0), 0);
    }
    vec3 far = max(abs(body.position), abs(other.position));
    made.slop = 1e-5 * made.thickness + 2 * FLOAT_EPSILON * max(far.x, max(far.y, far.z));
    made.normal = axis.normal, made.friction = combined_friction(material.friction, other_material.friction);
    made.hidden = 0, made.colour = NONE, made.upper = NONE, made.rebounds = vec4(0), made.torque = vec3(0), made.preload = made.least_impact = 0;
    Geometry whole = geometries[body.geometry], other_whole = geometries[other.geometry];
    made.rolling = max(whole.rolling_friction, other_whole.rolling_friction) * min(whole.thickness, other_whole.thickness) / 2;
    append(made);
}
