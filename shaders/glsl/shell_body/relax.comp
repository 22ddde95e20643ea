// One invocation walks a particle's adjacency list, and applies its share of each constraint.
// Both ends of a link find the same impulse, so momentum is kept.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
// For each vertex of the surface, those that it is linked to.
readonly buffer Starts { uint starts[]; };
readonly buffer Neighbours { uint neighbours[]; };
// With the particle's inverse mass, times the crowding of its links, in `w`.
readonly buffer Rest { vec4 rest[]; };
readonly buffer Placed { vec4 placed[]; };
buffer Displacement { vec4 displacement[]; };
uniform Correction { float share; } correction;
layout(push_constant) uniform Constants { float own_substeps; };
layout(constant_id = 0) const uint SHELLS = 1;

vec3 here;
vec4 home;

vec3 impulse_from(uint other) {
    vec4 others_home = rest[other];
    vec3 link = placed[other].xyz - here;
    float span = length(link);
    return link * ((span - distance(others_home.xyz, home.xyz)) / max(span * (home.w + others_home.w), 1e-30));
}

void each(uint particle) {
    here = placed[particle].xyz, home = rest[particle];
    if (home.w == 0) return;
    uint layer_size = pass_count() / SHELLS, vertex = particle % layer_size, layer = particle / layer_size;
    vec3 impulse = vec3(0);
    for (uint other = 0; other < SHELLS; other++) impulse += impulse_from(other * layer_size + vertex);
    for (uint other = max(layer, 1) - 1; other < min(layer + 2, SHELLS); other++) {
        for (uint at = starts[vertex], end = starts[vertex + 1]; at < end; at++) {
            impulse += impulse_from(other * layer_size + neighbours[at]);
        }
    }
    // Rigidity grows with the square of the substeps, and other bodies may make it take more.
    float step_ratio = own_substeps / round(1 / (clock.end - clock.start));
    displacement[particle].xyz += impulse * (correction.share * step_ratio * step_ratio * displacement[particle].w);
}
