// The forces of the elements around a vertex.

readonly buffer Starts { uint starts[]; };
readonly buffer Corners { uint corners[]; };
readonly buffer CornerForces { vec4 corner_forces[]; };

vec3 elastic_force(uint vertex) {
    vec3 force = vec3(0);
    for (uint at = starts[vertex], end = starts[vertex + 1]; at < end; at++) force += corner_forces[corners[at]].xyz;
    return force;
}
