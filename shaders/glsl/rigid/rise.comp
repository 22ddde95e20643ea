// One invocation settles a body of a layer, with its load, on the layers below.
#version 450
#include "settle.glsl"
#include "load.glsl"

buffer Loads { Load loads[]; };

// What a round keeps of a load's `welded` share.
const float DECAY = 0.3;

// A bit for each point that presses, whether any sticks, and the sum of their friction.
struct ActiveSet { uint pressing; bool sticks; vec3 shear; };

ActiveSet active_set() {
    ActiveSet found = ActiveSet(0, false, vec3(0));
    Footing footing;
    for (Walk walk = first_walk; next_footing(walk, footing);) {
        found.pressing |= uint(pressure_of(footing) > 0) << walk.passed % 32;
        found.sticks = found.sticks || sticks(footing), found.shear += shear_of(footing);
    }
    return found;
}

void visit(uint body, uint) {
    if (loads[body].is_swept == 0) return;
    find_footings(body);
    ActiveSet before = active_set();
    Spatial inertia = loads[body].inertia;
    motions[body] = settled(body, inertia, inverse_of(inertia), motions[body], iterations);
    ActiveSet after = active_set();
    bool has_closed = (after.pressing & ~before.pressing) != 0 || after.sticks && !before.sticks;
    loads[body].welded = has_closed ? 1 : DECAY * loads[body].welded;
    loads[body].is_reversed = uint(!before.sticks && dot(after.shear, before.shear) < 0);
}
