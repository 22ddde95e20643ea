// One invocation makes a particle ready to draw.
#version 450
#include <passflow/each.glsl>
#include "source.glsl"

void each(uint i) {
    vec3 centre = placed(i);
    vec4 shading = vec4(0, 0, 0, value_at(i));
    primitives[first + i] = Primitive(
        centre, radius, centre, colour, centre, uint(per_unit > 0), vec4[](shading, shading, shading));
}
