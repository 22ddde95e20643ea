// One invocation finds the tangent planes of the colliders that come nearest to a vertex's path.
#version 450
#include <passflow/each.glsl>
#include "colliders.glsl"
#include "contact.glsl"
#include "materials.glsl"

readonly buffer Surface { uint surface[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Predicted { vec4 predicted[]; };
writeonly buffer Contacts { Contact contacts[]; };
// If `has_arrived`, the positions are those at the end of the step, which has had its contact.
layout(push_constant) uniform Constants { float radius; float spacing; float separation_speed; float open_gap; uint has_arrived; };

// A vertex that is outside a collider but too near regains its radius this many times a second.
const float RECOVERY_RATE = 10;

Contact nearest[SLOTS];
vec3 displacement;
// The collider that is being looked at, and the friction against it.
uint index;
float friction;

// An open mesh has no inside to hide its edges in, so even a solid stays off it.
float distance_kept(Collider collider) {
    return max(max(radius, collider.margin), collider.kind == OPEN_MESH ? open_gap : 0);
}

// Keeps a plane if it is among the nearest. `field` is the normal and the distance at `point`,
// and the vertex starts `clearance` outside the collider.
void offer(Collider collider, Passage passage, vec3 point, vec4 field, float clearance) {
    // A vertex that starts inside comes out at a limited speed, or it would be shot out.
    float kept = distance_kept(collider);
    float regained = clamp(-clearance, 0, separation_speed * clock.step) + RECOVERY_RATE * kept * clock.step;
    float gap = field.w + dot(field.xyz, passage.staying - point) - min(kept, clearance + regained);
    if (has_arrived != 0) gap = max(gap, 0);
    vec3 normal = quaternion_rotate(passage.rotation, field.xyz);
    vec3 motion = quaternion_rotate(passage.rotation, passage.start - passage.staying);
    Contact contact = Contact(normal, gap, motion, friction, vec3(0), 0, index);
    for (uint slot = 0; slot < SLOTS; slot++) {
        Contact held = nearest[slot];
        if (gap_after(contact, displacement) < gap_after(held, displacement)) {
            nearest[slot] = contact;
            contact = held;
        }
    }
}

// Takes the plane where the path first meets the shape, or else comes closest. That stops a fast
// vertex from crossing a thin collider, and lets one that passes by go on.
void offer_shape(Collider collider, Passage passage) {
    vec3 path = passage.end - passage.start;
    float share = 0;
    for (float stride = 0.5; stride > 1e-4; stride /= 2) {
        vec4 ahead = distance_to(collider, passage.start + (share + stride) * path);
        if (ahead.w > radius && dot(ahead.xyz, path) < 0) share += stride;
    }
    vec3 point = passage.start + share * path;
    offer(collider, passage, point, distance_to(collider, point), distance_to(collider, passage.start).w);
}

#ifdef MESHES
#include "mesh.glsl"

// From a spot to `point`, or else the side of its face that the mesh is met from.
vec3 away_from(Collider mesh, Spot spot, vec3 point, vec3 path) {
    if (distance(point, spot.point) > mesh.margin / 2) {
        vec3 away = normalize(point - spot.point);
        float alignment = dot(away, spot.normal);
        // Over a face, its own normal has less rounding.
        return abs(alignment) > 0.999 ? sign(alignment) * spot.normal : away;
    }
    return mesh.kind == CLOSED_MESH ? spot.normal : faceforward(spot.normal, path, spot.normal);
}

// A mesh may be concave, so the path slides along each plane that it meets to look for the next.
void offer_mesh(Collider mesh, Passage passage) {
    vec3 start = passage.start, end = passage.end;
    Spot spot = way_out(mesh, start);
    float depth = distance(start, spot.point), kept = distance_kept(mesh);
    if (spot.is_found && depth > mesh.margin / 2) {
        offer(mesh, passage, spot.point, vec4(-away_from(mesh, spot, start, end - start), 0), -depth);
        return;
    }
    spot = nearest_spot(mesh, start, 1.5 * kept);
    spot.normal = away_from(mesh, spot, start, end - start);
    for (uint slot = 0; slot < SLOTS; slot++) {
        vec3 path = end - start;
        if (slot > 0 || !spot.is_found) {
            spot = first_obstacle(mesh, start, path * (1 + 4 * kept / max(length(path), kept / 1000)));
        }
        if (slot == 0 && !spot.is_found) {
            spot = nearest_spot(mesh, end, kept + spacing);
            spot.normal = away_from(mesh, spot, end, path);
        }
        if (!spot.is_found) return;
        float clearance = dot(spot.normal, start - spot.point);
        offer(mesh, passage, spot.point, vec4(spot.normal, 0), max(clearance, distance(start, spot.point) > 2 * kept ? kept : 0));
        end += spot.normal * max(kept - dot(spot.normal, end - spot.point), 0);
    }
}
#endif

void each(uint i) {
    vec3 position = positions[surface[i]].xyz;
    displacement = predicted[surface[i]].xyz;
    for (uint slot = 0; slot < SLOTS; slot++) {
        nearest[slot] = Contact(vec3(0, 1, 0), NO_GAP, vec3(0), 0, vec3(0), 0, 0);
    }
    ContactMaterial material = material_at(i);
    for (index = 0; index < colliders.length(); index++) {
        if (passes_through(material, collider_materials[index])) continue;
        friction = combined_friction(material.friction, collider_materials[index].friction);
        Collider collider = colliders[index];
        Passage passage = passage_by(index, position, displacement);
        if (has_arrived != 0) passage.start = passage.staying;
        if (collider.kind < OPEN_MESH) offer_shape(collider, passage);
#ifdef MESHES
        else offer_mesh(collider, passage);
#endif
    }
    for (uint slot = 0; slot < SLOTS; slot++) contacts[SLOTS * i + slot] = nearest[slot];
}
