// One invocation settles a body of a layer, with its load, on the layers below.
#version 450
#include "settle.glsl"

readonly buffer Loads { Load loads[]; };

void visit(uint body, uint) {
    if (loads[body].mass > 0) motions[body] = settled(body, count_supports(body) > 1 ? load_of(bodies[body]) : loads[body], motions[body]);
}
