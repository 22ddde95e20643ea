// Pushes the solids that particles are coupled to. Bind it with `Surface::bind_with_impulses`.
// The sums come out the same in any order.
#ifndef PASSFLOW_IMPULSES_GLSL
#define PASSFLOW_IMPULSES_GLSL
#include <passflow/surface.glsl>
#include "../coupling/sums.glsl"

void passflow_add_to_sum(uint mover, uint which, float term) {
    PASSFLOW_ADD_WIDE(impulses[mover][which], term * HIGH_WORD_STEPS)
}

// Gives the solid at a site an `impulse`, in N·s, along a line through `point`.
void give_impulse(Site site, vec3 point, vec3 impulse) {
    uvec3 movers = passflow_movers_of(site);
    vec3 weights = movers == movers.xxx ? vec3(1, 0, 0) : weights_of(site);
    for (int k = 0; k < 3; k++) {
        Mover mover = surface_movers[movers[k]];
        if (weights[k] == 0 || mover.body.inverse_mass == 0 || impulse == vec3(0)) continue;
        Motion share = impulse_at(weights[k] / mover.mass * impulse, point - mover.body.position);
        for (int axis = 0; axis < 3; axis++) {
            passflow_add_to_sum(movers[k], axis, share.linear[axis]);
            if (turns(mover)) passflow_add_to_sum(movers[k], 3 + axis, share.angular[axis]);
        }
    }
}

#endif
