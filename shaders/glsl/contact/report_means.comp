// One invocation makes a vertex's contacts report their means over a step, in place of its last substep.
#version 450
#include <passflow/each.glsl>
#include "contact.glsl"

// As in `project.comp`.
readonly buffer Sums { vec4 sums[]; };
buffer Contacts { Contact contacts[]; };
layout(push_constant) uniform Constants { float substeps; };

void each(uint at) {
    if (sums[at].w > 0) contacts[at].drag = sums[at].xyz / substeps, contacts[at].pressure = sums[at].w / substeps;
}
