// How the movers would yield to some impulses, as `respond.comp` finds it.
#include <passflow/surface.glsl>

readonly buffer Changes { Motion changes[]; };

vec3 change_at(Site site, vec3 point) {
    uvec3 movers = passflow_movers_of(site);
    vec3 change = vec3(0), weights = weights_of(site);
    for (int k = 0; k < 3; k++) {
        change += weights[k] * velocity_at(changes[movers[k]], point - surface_movers[movers[k]].body.position);
    }
    return change;
}
