// The surface of the solids that particles are coupled to, in one substep. Bind it with `Surface::bind`.
#ifndef PASSFLOW_SURFACE_GLSL
#define PASSFLOW_SURFACE_GLSL
#include "../collision/nearest.glsl"
#include "../contact/material.glsl"
#include "../coupling/mesh.glsl"
#include "../ops/bvh.glsl"

readonly buffer Fitted { SweptBox fitted[]; };
readonly buffer SurfaceMovers { Mover surface_movers[]; };
readonly buffer SurfaceSolids { MoverSolid surface_solids[]; };
readonly buffer SurfaceMaterials { ContactMaterial surface_materials[]; };
// The furthest that any of it moves in this substep, in m.
readonly buffer SurfaceTravel { float surface_travel; };

// A point on a triangle, by the weights of its second and third corners.
struct Site { uint triangle; float second; float third; };

const Site NO_SITE = Site(~0u, 0, 0);

struct Foot {
    Site site;
    // How far the point is outside the solid, in m. Cloth has no inside.
    float gap;
    // The way out.
    vec3 normal;
    // No cloth is nearer than this.
    float from_cloth;
};

bool is_found(Site site) {
    return site.triangle != NO_SITE.triangle;
}

vec3 weights_of(Site site) {
    return vec3(1 - site.second - site.third, site.second, site.third);
}

MoverSolid passflow_solid_of(Site site) {
    return surface_solids[surface_triangles[site.triangle].solid];
}

// The Coulomb coefficient of the solid there.
float friction_at(Site site) {
    return surface_materials[passflow_solid_of(site).material].friction;
}

uvec3 passflow_movers_of(Site site) {
    uvec3 at = surface_triangles[site.triangle].corners;
    return uvec3(surface_vertices[at.x].mover, surface_vertices[at.y].mover, surface_vertices[at.z].mover);
}

// The velocity of the solid at a site, taken on to a `point` near it.
vec3 surface_velocity(Site site, vec3 point) {
    vec3 velocity = vec3(0), weights = weights_of(site);
    for (int k = 0; k < 3; k++) {
        MoverVertex vertex = surface_vertices[surface_triangles[site.triangle].corners[k]];
        vec3 arm = point - surface_movers[vertex.mover].body.position;
        velocity += weights[k] * (vertex.stray + velocity_at(surface_movers[vertex.mover].motion, arm));
    }
    return velocity;
}

// The nearest foot on one solid so far. Of the triangles that share it, the one that faces the point
// most directly has the least `score`, and tells the point's side.
struct PassflowCandidate { Site site; uint solid; float score; float height; vec3 offset; };

PassflowCandidate passflow_candidate_on(uint triangle, vec3 point, float share) {
    mat3 corners = corners_of(triangle, share), shape = corners - mat3(point, corners[0], corners[0]);
    vec2 at = nearest_place(shape, false);
    vec3 offset = -(shape * vec3(1, at)), face = face_of(corners);
    float height = dot(offset, face), score = length(offset) - 0.01 * abs(height);
    if (length(offset) < 1e-4 * surface_scale.spacing) offset = 1e-4 * surface_scale.spacing * face, height = 0;
    return PassflowCandidate(Site(triangle, at.x, at.y), surface_triangles[triangle].solid, score, height, offset);
}

Foot passflow_foot_of(PassflowCandidate candidate, float from_cloth) {
    if (!is_found(candidate.site)) return Foot(NO_SITE, 1e30, vec3(0), from_cloth);
    MoverSolid solid = surface_solids[candidate.solid];
    float distance = length(candidate.offset) * (solid.is_closed != 0 && candidate.height < 0 ? -1 : 1);
    return Foot(candidate.site, distance, candidate.offset / distance, from_cloth);
}

// Where a thin solid is no barrier, it has no sides to tell apart.
bool passflow_is_in(uint triangle, uint mask) {
    uvec3 movers = passflow_movers_of(Site(triangle, 0, 0));
    return surface_solids[surface_triangles[triangle].solid].thickness == mask
        && (mask == THICK_SOLIDS || surface_movers[movers.x].is_barrier + surface_movers[movers.y].is_barrier + surface_movers[movers.z].is_barrier > 0);
}

// The foot of `point` on the nearest solid, when that `share` of the substep has passed. Further than
// `reach` from any surface, inside or out, its site may not be found. Only the solids in the `mask` count.
Foot nearest_foot(vec3 point, float reach, float share, uint mask) {
    // Where two solids touch, the point may be deep in the one whose surface is a little further.
    float slack = surface_scale.spacing / 2, from_cloth = 1e30;
    PassflowCandidate best = PassflowCandidate(NO_SITE, ~0u, 1e30, 0, vec3(0)), rival = best;
    for (uint at = 0, end = (mask & surface_scale.thicknesses) != 0 ? links.length() : 0; at < end;) {
        SweptBox box = fitted[at];
        vec3 low = mix(box.start_low, box.end_low, share).xyz, high = mix(box.start_high, box.end_high, share).xyz;
        vec3 outside = min(max(max(low - point, point - high), 0), 1e15);
        bool is_near = dot(outside, outside) < reach * reach;
        Link link = links[at];
        at = is_near ? at + 1 : link.after;
        if (!is_near || link.item == NO_ITEM) continue;
        if (mask != ALL_SOLIDS && !passflow_is_in(link.item, mask)) continue;

        PassflowCandidate next = passflow_candidate_on(link.item, point, share);
        if (!(length(next.offset) < reach)) continue;
        if (surface_solids[next.solid].is_closed == 0) from_cloth = min(from_cloth, length(next.offset));
        if (next.score < best.score) {
            if (next.solid != best.solid) rival = best;
            best = next, reach = min(reach, length(next.offset) + slack);
        } else if (next.solid != best.solid && next.score < rival.score) {
            rival = next;
        }
    }
    if (length(rival.offset) > reach) rival.site = NO_SITE;
    Foot first = passflow_foot_of(best, from_cloth), second = passflow_foot_of(rival, from_cloth);
    return second.gap < first.gap ? second : first;
}

Foot nearest_foot(vec3 point, float reach, float share) {
    return nearest_foot(point, reach, share, ALL_SOLIDS);
}

#endif
