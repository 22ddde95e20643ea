// One invocation bounds a triangle at both ends of its path.
#version 450
#include <passflow/each.glsl>
#include <passflow/float.glsl>
#include "node.glsl"
#include "triangle.glsl"

readonly buffer Places { vec4 places[]; };
readonly buffer Paths { vec4 paths[]; };
// Each is a `SweptBox`.
writeonly buffer Boxes { mat4 boxes[]; };

void each(uint index) {
    uvec3 at = triangles[index].corners;
    vec4 a = places[at.x], b = places[at.y], c = places[at.z];
    vec4 d = a + paths[at.x], e = b + paths[at.y], f = c + paths[at.z];
    float padding = nodes[at.x].radius + nodes[at.x].rounding + max(max(nodes[at.x].margin, nodes[at.y].margin), nodes[at.z].margin);
    // A state that is no longer finite must end the run as such, and not by filling the lists.
    if (!is_finite(dot(d + e + f, vec4(1)))) a = b = c = d = e = f = vec4(0), padding = -1e30;
    boxes[index] = mat4(
        min(min(a, b), c) - padding, max(max(a, b), c) + padding,
        min(min(d, e), f) - padding, max(max(d, e), f) + padding);
}
