// Which way to pull an edge that passes through a triangle.
//
// Where the crossings cut a surface in two, the smaller part is on the wrong side, as in Baraff,
// Witkin and Kass (2003). Where they cut neither, the line along which the surfaces cross is
// shortened, after Volino and Magnenat-Thalmann (2006).
#include "../stepping/clock.glsl"
#include "crossing.glsl"
#include "node.glsl"

readonly buffer ClockBlock { Clock clock; };
// For each node, the size of its part and that part's first node.
readonly buffer Parts { uvec2 parts[]; };
// For each side, the far corners of its own triangle and of the one across it, if there is one.
readonly buffer Wings { uvec2 wings[]; };
layout(push_constant) uniform Constants { float pull_speed; };

const uint NO_NODE = ~0u;

bool is_smaller(uvec2 a, uvec2 b) {
    return a.x < b.x || a.x == b.x && a.y < b.y;
}

uvec2 smaller(uvec2 a, uvec2 b) {
    return is_smaller(a, b) ? a : b;
}

// The direction in which moving the edge shortens the line fastest, times that rate.
vec3 shortening(Crossing crossing, uint side) {
    vec3 from = places[crossing.ends.x].xyz, edge = places[crossing.ends.y].xyz - from, sum = vec3(0);
    for (int wing = 0; wing < 2 && wings[side][wing] != NO_NODE; wing++) {
        vec3 facing = cross(edge, places[wings[side][wing]].xyz - from), line = cross(crossing.normal, facing);
        line *= sign(dot(line, cross(facing, edge))) / max(length(line), 1e-30);
        sum += line - crossing.normal * (dot(edge, line) / (crossing.heights.y - crossing.heights.x));
    }
    return sum;
}

Pair pull(Crossing crossing, uint side, uvec2 key) {
    uvec2 from = parts[crossing.ends.x], to = parts[crossing.ends.y];
    uvec2 a = parts[crossing.face.x], b = parts[crossing.face.y], c = parts[crossing.face.z];
    bool cuts_face = a != b || a != c;
    float thickness = nodes[crossing.ends.x].radius + nodes[crossing.face.x].radius;
    float reach = min(distance(places[crossing.ends.x].xyz, places[crossing.ends.y].xyz), pull_speed * clock.step), way = 0;
    uint end = uint(abs(crossing.heights.y) < abs(crossing.heights.x));
    vec3 direction = vec3(0);
    if (from != to && !(cuts_face && is_smaller(smaller(smaller(a, b), c), smaller(from, to)))) {
        end = uint(is_smaller(to, from));
        direction = crossing.heights[end] > 0 ? -crossing.normal : crossing.normal;
        way = min(abs(crossing.heights[end]) + thickness, reach);
    } else if (from == to && !cuts_face) {
        direction = shortening(crossing, side);
        float rate = length(direction);
        direction /= max(rate, 1e-30);
        way = rate > 0.3 ? min(rate, 1) * reach : 0;
    }
    uvec4 at = uvec4(crossing.ends[end], crossing.face);
    return Pair(at, vec4(1, -crossing.weights), direction, -way, vec3(0), way, key, thickness, 0);
}
