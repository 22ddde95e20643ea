// Where a particle would be after this substep.
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Motions { vec4 motions[]; };

vec4 forecast(uint place, vec3 acceleration) {
    vec3 path = clock.step / space.spacing * (motions[place].xyz + clock.kick * acceleration);
    return vec4(within_walls(samples[place].xyz + path), samples[place].w);
}
