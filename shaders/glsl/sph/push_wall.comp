// One invocation adds a solid's pressure to a particle's acceleration, and pushes the solid back.
#version 450
#include "sorted.glsl"
#include <passflow/impulses.glsl>
#include "../liquid/phases.glsl"
#include "../stepping/clock.glsl"
#include "wall.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Touches { Touch touches[]; };
readonly buffer Loads { float loads[]; };
readonly buffer Before { vec4 before[]; };
writeonly buffer After { vec4 after[]; };
layout(push_constant) uniform Constants { float particle_mass; };

void each_particle(uint index, uint place) {
    Touch touch = touches[index];
    vec3 push = 2 * loads[place] * wall_slope(touch.gap) / space.spacing * touch.normal;
    after[index] = before[index] + vec4(push / phase_of(index).x, 0);
    vec4 own = samples[place];
    if (push != vec3(0)) give_impulse(touch.site, space.origin + space.spacing * own.xyz, -particle_mass * own.w * clock.kick * push);
}
