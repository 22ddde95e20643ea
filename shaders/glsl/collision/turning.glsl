// A rounded collider's surface turns about its nodes, which their paths do not show.
#include "../stepping/travel.glsl"

readonly buffer Travels { Travel travels[]; };

// The slip that this gives a pair in the step. Include `firmness.glsl` and `pair.glsl` first.
vec3 slip_of_turn(Pair pair) {
    uint collider = nodes[pair.nodes.x].collider + nodes[pair.nodes.w].collider;
    if (collider == 0) return vec3(0);
    return cross(pair.normal, turn_of(travels[collider - 1])) * ((clock.end - clock.start) * rounding_of(pair.nodes));
}
