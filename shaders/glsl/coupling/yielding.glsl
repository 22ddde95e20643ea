// How light a solid is beside the particles on it.
#include <passflow/surface.glsl>

// How far the solid would yield if its whole crowd made this `change` of velocity, as a share of that.
float yielding(Site site, vec3 point, vec3 change, float particle_mass) {
    uvec3 movers = passflow_movers_of(site);
    vec3 way = change / max(length(change), 1e-30), yields;
    for (int k = 0; k < 3; k++) {
        Mover mover = surface_movers[movers[k]];
        yields[k] = max(mover.crowd, particle_mass) * dot(way, mobility_at(mobility_of(mover.body), point - mover.body.position) * way);
    }
    return dot(yields, weights_of(site));
}
