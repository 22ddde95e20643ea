// One invocation gives a particle its share of the momentum that added mass has taken up.
#version 450
#include <passflow/each.glsl>
#include "tags.glsl"

readonly buffer Tags { Tag tags[]; };
readonly buffer Corrections { vec4 corrections[]; };
buffer Velocities { vec4 velocities[]; };

void each(uint i) {
    Tag tag = tags[i];
    if (!is_found(tag.site)) return;
    uvec3 at = passflow_movers_of(tag.site);
    velocities[i].xyz += mat3(corrections[at.x].xyz, corrections[at.y].xyz, corrections[at.z].xyz) * weights_of(tag.site) * tag.weight;
}
