// The forces of the elements around a vertex.
#include "../ops/unroll.glsl"

readonly buffer Starts { uint starts[]; };
readonly buffer Corners { uint corners[]; };
readonly buffer CornerForces { vec4 corner_forces[]; };

vec3 elastic_force(uint vertex) {
    vec3 force = vec3(0);
    UNROLLED(at, starts[vertex], starts[vertex + 1], 1, force += mask * corner_forces[corners[at]].xyz)
    return force;
}
