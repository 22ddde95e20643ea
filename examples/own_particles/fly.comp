// One invocation moves a pellet through a substep, against the air's drag.
#version 450
#include <passflow/each.glsl>

readonly buffer TimeStep { float time_step; };
writeonly buffer Before { vec4 before[]; };
buffer Positions { vec4 positions[]; };
buffer Velocities { vec4 velocities[]; };
layout(push_constant) uniform Constants { float drag; };

void each(uint pellet) {
    before[pellet] = positions[pellet];
    velocities[pellet].xyz /= 1 + drag * length(velocities[pellet].xyz) * time_step;
    positions[pellet].xyz += time_step * velocities[pellet].xyz;
}
