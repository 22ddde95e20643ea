// An inflow boundary. Liquid that backed up into an emitter would be crowded by its next layer, and burst.
#include "../liquid/nozzle.glsl"
#include "kernel.glsl"

readonly buffer Nozzles { Nozzle nozzles[]; };
readonly buffer Mouths { Mouth mouths[]; };

// Within the kernel's reach of a running emitter, a particle leaves no slower than it was poured, or than gravity lets it.
vec3 leaving_inlets(vec3 position, vec3 velocity) {
    for (uint i = 0; i < nozzles.length(); i++) {
        vec3 way = mouths[i].axes[2].xyz;
        float ahead = dot(position - mouths[i].position, way), speed = length(nozzles[i].velocity);
        bool is_running = clock.time > nozzles[i].start && clock.time < nozzles[i].stop;
        if (!is_running || ahead < 0 || ahead > SUPPORT * space.spacing) continue;
        if (!is_in_mouth(mouths[i], position - ahead * way, space.spacing)) continue;
        float rise = max(-dot(clock.gravity, way), 0);
        float least = sqrt(max(speed * speed - 2 * rise * ahead, 0)) - rise * clock.step;
        velocity += way * max(least - dot(velocity, way), 0);
    }
    return velocity;
}
