// One invocation settles a body of a layer, with its load, on the layers below.
#version 450
#include "settle.glsl"

readonly buffer Loads { Load loads[]; };

void visit(uint body, uint) {
    Load load = loads[body];
    if (load.mass == 0) return;
    find_footings(body);
    // Supports felt only their parts of a shared load, so its whole inertia would leave them great velocity residuals.
    if (support_count > 1) load = load_of(bodies[body]);
    // A seated body had no iterations on the way down.
    motions[body] = settled(body, load, motions[body], load.is_seated != 0 ? 2 * iterations : iterations);
}
