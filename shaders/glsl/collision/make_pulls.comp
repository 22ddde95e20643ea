// One invocation chooses which way to pull an edge that passes through a triangle.
//
// Between solids, what is inside is on the wrong side. Where crossings cut cloth in two, the smaller
// part is, as in Baraff, Witkin and Kass (2003). Where they cut neither surface, the line along which
// the two cross is shortened, after Volino and Magnenat-Thalmann (2006).
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "listed.glsl"
#include "node.glsl"
#include "shortening.glsl"

readonly buffer ClockBlock { Clock clock; };
// For each node, the size of its part and that part's first node.
readonly buffer Parts { uvec2 parts[]; };
// For each node, the first of those on its side of a line of crossings. There, the sum of the
// line's `shortening`, in fixed point.
readonly buffer Banks { uint banks[]; };
readonly buffer Headings { ivec4 headings[]; };
layout(push_constant) uniform Constants { float pull_speed; };

bool is_smaller(uvec2 a, uvec2 b) {
    return a.x < b.x || a.x == b.x && a.y < b.y;
}

uvec2 smaller(uvec2 a, uvec2 b) {
    return is_smaller(a, b) ? a : b;
}

Pair pull(Crossing crossing, uint side, uvec2 key) {
    uvec2 from = parts[crossing.ends.x], to = parts[crossing.ends.y];
    uvec2 a = parts[crossing.face.x], b = parts[crossing.face.y], c = parts[crossing.face.z];
    bool cuts_face = a != b || a != c;
    float thickness = nodes[crossing.ends.x].radius + nodes[crossing.face.x].radius;
    float edge = distance(places[crossing.ends.x].xyz, places[crossing.ends.y].xyz);
    // Much further, and it would run into the contacts beyond the loose nodes.
    float reach = min(1.5 * edge, pull_speed * clock.step), way = 0;
    uint end = uint(abs(crossing.heights.y) < abs(crossing.heights.x));
    vec3 direction = vec3(0);
    bool are_solid = min(nodes[crossing.ends.x].piece, nodes[crossing.face.x].piece) != 0;
    if (are_solid || from != to && !(cuts_face && is_smaller(smaller(smaller(a, b), c), smaller(from, to)))) {
        end = uint(are_solid ? crossing.heights.x > 0 : is_smaller(to, from));
        direction = crossing.heights[end] > 0 ? -crossing.normal : crossing.normal;
        way = min(abs(crossing.heights[end]) + thickness, reach);
    } else if (from == to && !cuts_face) {
        // The whole line moves as one. Each edge by itself would only crumple the cloth.
        uint own = banks[crossing.ends.x], other = banks[crossing.face.x];
        vec3 heading = from_fixed(headings[own].xyz - headings[other].xyz, HEADING_RANGE);
        direction = own == other ? shortening(crossing, side) : heading;
        float rate = length(direction);
        direction /= max(rate, 1e-30);
        way = rate > 0.3 ? min(rate, 1) * reach : 0;
    }
    uvec4 at = uvec4(crossing.ends[end], crossing.face);
    return Pair(at, vec4(1, -crossing.weights), direction, -way, vec3(0), way, key, thickness, 0, vec3(0), 0);
}

void each(uint i) {
    Meeting meeting = meeting_at(i);
    if (meeting.feature < FIRST_CROSSING) return;
    uint which = meeting.feature - FIRST_CROSSING;
    pairs[i] = pull(crossing_of(meeting.a, meeting.b, which), 3 * meeting.indices[which / 3] + which % 3, meeting.key);
}
