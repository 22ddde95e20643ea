// One workgroup sums, over a block of bodies, the rise in their props' energy at each trial length,
// less its linear part.
#version 450
#include "../../implicit/line_search.glsl"
#include "../../ops/reduce.glsl"
#include "props.glsl"
#include "../../collision/rises.glsl"

readonly buffer Direction { mat4 direction[]; };

Motion change;
vec4 rises;

void meet(Spring spring, vec3 normal, vec3 arm) {
    rises += rises_of(spring, normal, velocity_at(change, arm));
}

vec4 term(uint body) {
    change = fitted_to(arms[body], direction[body]), rises = vec4(0);
    meet_props(body);
    return rises;
}
