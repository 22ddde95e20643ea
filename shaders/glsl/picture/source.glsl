// What the kernels that turn an object into primitives share.
#include "view.glsl"

uniform Placement { mat4 placement; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Field { vec4 field[]; };
writeonly buffer Primitives { Primitive primitives[]; };
// The field's magnitude is scaled by `per_unit`. Zero leaves the object in its own colour.
layout(push_constant) uniform Constants { uint first; uint colour; float per_unit; float radius; };

vec3 placed(uint vertex) {
    return (placement * vec4(positions[vertex].xyz, 1)).xyz;
}

float value_at(uint vertex) {
    return length(field[vertex].xyz) * per_unit;
}
