// One invocation finds what a solid would add to a particle's density after this substep.
#version 450
#include "sorted.glsl"
#include "../coupling/changes.glsl"
#include "../stepping/clock.glsl"
#include "wall.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Predicted { vec4 predicted[]; };
readonly buffer Touches { Touch touches[]; };
readonly buffer Shares { float shares[]; };
writeonly buffer Foreseen { float foreseen[]; };

void each_particle(uint index, uint place) {
    Touch touch = touches[index];
    float share = shares[index];
    if (is_found(touch.site)) {
        vec3 own = samples[place].xyz;
        float speed = touch.speed + dot(change_at(touch.site, space.origin + space.spacing * own), touch.normal);
        float gap = touch.gap + dot(predicted[place].xyz - own, touch.normal) - speed * clock.step / space.spacing;
        share += wall_density(gap) - wall_density(touch.gap);
    }
    foreseen[index] = share;
}
