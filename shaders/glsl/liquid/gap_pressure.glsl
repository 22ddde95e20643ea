// One invocation gives the two sides of a dry gap the pressure of the liquid at its rims.
#include <passflow/each.glsl>
#include <passflow/impulses.glsl>
#include "gap.glsl"

readonly buffer Gaps { Gap gaps[]; };

const float TAU = 6.2831853, GOLDEN_RATIO = 1.618034;

// Whether the solver's own pressure reaches a solid there. The kernel also has `pressure_at`.
bool is_wet(vec3 point, vec3 normal);

// From four points with the surface sample's spread. Each surface sample turns them differently, so that errors cancel.
float dry_share(Gap gap, uint i) {
    vec3 across = normalize(cross(gap.normal, abs(gap.normal.x) < 0.7 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    float angle = TAU * fract(GOLDEN_RATIO * (i % 1024)), share = 0;
    vec3 offset = sqrt(gap.area / 6) * (cos(angle) * across + sin(angle) * cross(gap.normal, across));
    for (int k = 0; k < 4; k++, offset = cross(gap.normal, offset)) share += float(!is_wet(gap.point + offset, gap.normal)) / 4;
    return share;
}

void each(uint i) {
    if (gaps[i].area == 0) return;
    Gap gap = gaps[i];
    float area = gap.area * dry_share(gap, i);
    if (area == 0) return;
    vec2 sum = vec2(0);
    for (int ray = 0; ray < RAYS; ray++) {
        vec4 rim = gap.rims[ray];
        if (rim.w == 0) continue;
        float pressure = pressure_at(rim.xyz), head = dot(clock.gravity, gap.point - rim.xyz);
        // Air above the surface sample says nothing of how deep that is.
        if (pressure > 0) sum += rim.w * vec2(max(pressure + density * head, 0), 1);
        else if (head * rim.w < 0.7 * length(clock.gravity)) sum.y += rim.w;
    }
    // A closed solid on the far side has surface samples of its own, which give the other half.
    bool is_shared = is_found(gap.far_side) && passflow_solid_of(gap.far_side).is_closed != 0;
    vec3 impulse = sum.x / max(sum.y, 1e-30) * area * clock.kick * (is_shared ? 0.5 : 1) * gap.normal;
    give_impulse(gap.site, gap.point, -impulse);
    if (is_found(gap.far_side)) give_impulse(gap.far_side, gap.point, impulse);
}
