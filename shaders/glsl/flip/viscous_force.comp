// One invocation sums the stresses on those of a slot's faces that lie in liquid.
#version 450
#include <passflow/each_slot.glsl>
#include "faces.glsl"

readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Stretches { vec4 stretches[]; };
readonly buffer Shears { vec4 shears[]; };
readonly buffer X { vec4 x[]; };
writeonly buffer Result { vec4 result[]; };
// The result is `inertia` times `x`, plus `sense` times the force.
layout(push_constant) uniform Constants { float inertia; float sense; };

void each(ivec3 cell, uint slot) {
    bvec3 is_free = known_of(velocities[slot]);
    vec3 sum = vec3(0);
    if (any(is_free)) {
        vec3 own = shears[slot].xyz, along_x = shears[grid_slot(cell + AXES[0])].xyz - own;
        vec3 along_y = shears[grid_slot(cell + AXES[1])].xyz - own, along_z = shears[grid_slot(cell + AXES[2])].xyz - own;
        vec3 force = stretches[slot].xyz - ACROSS(stretches, cell, -1)
            + vec3(along_y.z + along_z.y, along_z.x + along_x.z, along_x.y + along_y.x);
        sum = (inertia * x[slot].xyz + sense * force) * vec3(is_free);
    }
    result[slot] = vec4(sum, 0);
}
