// One invocation finds whether a surface sample faces a narrow gap, and where that opens.
#version 450
#include <passflow/each.glsl>
#include "gap.glsl"
#include "solids.glsl"

struct SurfaceSample { Site site; float area; };

readonly buffer SurfaceSamples { SurfaceSample surface_samples[]; };
writeonly buffer Gaps { Gap gaps[]; };
// The widest gap that the solver may leave dry, in m.
layout(push_constant) uniform Constants { float film; };

// In spacings: what a particle keeps from a solid.
const float ROOM = 0.45;
// In films. A gap that has just opened is still dry.
const float REACH = 1.5;
const int MOST_STRIDES = 24;

bool is_walled(vec3 point) {
    return point != clamp(point, surface_scale.low, surface_scale.high)
        || nearest_solid(point, surface_scale.spacing, clock.start, ALL_SOLIDS).distance < 0;
}

bool faces_gap(vec3 point, vec3 normal, out Site far_side) {
    float spacing = surface_scale.spacing, strides = ceil(film / spacing);
    far_side = NO_SITE;
    for (float stride = 1; stride <= strides; stride++) {
        vec3 ahead = point + REACH * film * stride / strides * normal;
        if (is_walled(ahead)) return true;
        Foot foot = nearest_foot(ahead, 2 * spacing, 0);
        far_side = foot.site;
        if (foot.gap < ROOM * spacing) return true;
    }
    return false;
}

vec4 rim_along(vec3 start, vec3 way) {
    float spacing = surface_scale.spacing, distance = 0;
    for (int stride = 0; stride < MOST_STRIDES; stride++) {
        distance += max(spacing, distance / 4);
        vec3 point = start + distance * way;
        if (nearest_foot(point, 2 * spacing, 0).gap <= ROOM * spacing) continue;
        if (is_walled(point)) break;
        // Liquid that rushes into the gap has lost its pressure, so this looks further if it can.
        vec3 further = point + film * way;
        return vec4(is_walled(further) || nearest_foot(further, 2 * spacing, 0).gap < 0 ? point : further, 1 / distance);
    }
    return vec4(0);
}

void each(uint i) {
    SurfaceSample surface_sample = surface_samples[i];
    gaps[i].area = 0;
    Mover mover = surface_movers[passflow_movers_of(surface_sample.site).x];
    if (turns(mover) && mover.crowd == 0) return;
    mat3 corners = corners_of(surface_sample.site.triangle, 0);
    float spacing = surface_scale.spacing;
    vec3 normal = face_of(corners), point = corners * weights_of(surface_sample.site);
    Site far_side;
    if (!faces_gap(point, normal, far_side)) return;

    // The first ray is level, where there is such a way.
    vec3 level = cross(normal, clock.gravity), side = corners[1] - corners[0];
    vec3 way = normalize(length(level) > 0.1 * length(clock.gravity) ? level : side);
    Gap gap;
    gap.site = surface_sample.site, gap.area = surface_sample.area, gap.far_side = far_side, gap.point = point, gap.normal = normal;
    for (int ray = 0; ray < RAYS; ray++, way = cross(normal, way)) {
        gap.rims[ray] = rim_along(point - spacing / 2 * normal, way);
    }
    gaps[i] = gap;
}
