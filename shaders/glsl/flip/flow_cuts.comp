// One invocation adds what a solid's motion takes up of a cut, or with `YIELDS` what its yielding frees.
#version 450
#include <passflow/each.glsl>
#include "cut.glsl"
#ifdef YIELDS
#include "../coupling/changes.glsl"
#endif

readonly buffer Cuts { Cut cuts[]; };
buffer Flows { float flows[]; };

void each(uint i) {
    Cut cut = cuts[i];
#ifdef YIELDS
    flows[unknown_of(cut)] -= dot(cut.area, change_at(cut.site, centre_of(cut)));
#else
    flows[unknown_of(cut)] += dot(cut.area, surface_velocity(cut.site, centre_of(cut)));
#endif
}
