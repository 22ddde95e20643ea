// How the line along which two surfaces cross changes as they move.
#include <passflow/fixed_point.glsl>
#include "crossing.glsl"

// For each side, the far corners of its own triangle and of the one across it, if there is one.
readonly buffer Wings { uvec2 wings[]; };

const uint NO_NODE = ~0u;
// The rate has no bound for an edge that grazes its face.
const float FASTEST = 3, HEADING_RANGE = 1 << 18;

// The direction in which moving the edge shortens the line fastest, times that rate.
vec3 shortening(Crossing crossing, uint side) {
    vec3 from = places[crossing.ends.x].xyz, edge = places[crossing.ends.y].xyz - from, sum = vec3(0);
    for (int wing = 0; wing < 2 && wings[side][wing] != NO_NODE; wing++) {
        vec3 facing = cross(edge, places[wings[side][wing]].xyz - from), line = cross(crossing.normal, facing);
        line *= sign(dot(line, cross(facing, edge))) / max(length(line), 1e-30);
        sum += line - crossing.normal * (dot(edge, line) / (crossing.heights.y - crossing.heights.x));
    }
    return sum * min(FASTEST / max(length(sum), 1e-30), 1);
}
