// One invocation finds a particle's side of a thin coupled solid, if that is nearer than any thin collider.
#version 450
#include <passflow/each.glsl>
#include <passflow/surface.glsl>

readonly buffer Positions { vec4 positions[]; };
buffer Sides { vec4 sides[]; };
layout(push_constant) uniform Constants { float reach; };

void each(uint i) {
    Foot foot = nearest_foot(positions[i].xyz, sides[i].xyz == vec3(0) ? reach : sides[i].w, 0, THIN_SOLIDS);
    if (is_found(foot.site)) sides[i] = vec4(foot.normal, foot.gap);
}
