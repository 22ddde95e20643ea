// One invocation walks a particle's adjacency list, and applies its share of each constraint.
// Both ends of a link find the same impulse, so momentum is kept. With `REACTIONS`, a pinned particle is given the forces instead.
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
#ifdef REACTIONS
#include "../loads/reactions.glsl"
#else
buffer Displacement { vec4 displacement[]; };
#endif
uniform Correction { float share; } correction;
layout(push_constant) uniform Constants { float own_substeps; float own_step; float iterations; };
layout(constant_id = 0) const uint SHELLS = 1;

vec3 here;
vec4 home;

vec3 impulse_from(uint other) {
    vec4 others_home = rest[other];
#ifdef REACTIONS
    if (others_home.w == 0) return vec3(0);
#endif
    vec3 link = placed[other].xyz - here;
    float span = length(link);
    return link * ((span - distance(others_home.xyz, home.xyz)) / max(span * (home.w + others_home.w), 1e-30));
}

void each(uint particle) {
    here = placed[particle].xyz, home = rest[particle];
#ifdef REACTIONS
    if (!passflow_is_pinned(particle)) return;
#else
    if (home.w == 0) return;
#endif
    uint layer_size = pass_count() / SHELLS, vertex = particle % layer_size, layer = particle / layer_size;
    vec3 impulse = vec3(0);
    for (uint other = 0; other < SHELLS; other++) impulse += impulse_from(other * layer_size + vertex);
    for (uint other = max(layer, 1) - 1; other < min(layer + 2, SHELLS); other++) {
        for (uint at = starts[vertex], end = starts[vertex + 1]; at < end; at++) {
            impulse += impulse_from(other * layer_size + neighbours[at]);
        }
    }
    // Rigidity grows with the square of the substeps, and other bodies or a shorter frame may make it take more.
    float step_ratio = min(own_substeps / round(1 / (clock.end - clock.start)), clock.step / own_step);
    float share = correction.share * step_ratio * step_ratio;
#ifdef REACTIONS
    passflow_react(particle, impulse * (share * iterations / (clock.step * clock.step)));
#else
    displacement[particle].xyz += impulse * (share * displacement[particle].w);
#endif
}
