// One invocation sees whether a node has strayed from the path that pairs were found for.
#version 450
#include <passflow/each.glsl>
#include "node.glsl"

readonly buffer Places { vec4 places[]; };
readonly buffer Paths { vec4 paths[]; };
readonly buffer KnownPlaces { vec4 known_places[]; };
readonly buffer KnownPaths { vec4 known_paths[]; };
buffer IsStale { uint is_stale; };
#ifdef MAY_WAIT
// While pairs press, an iteration that is far from the end can do with those that it has.
readonly buffer IsFar { uint is_far; };
readonly buffer PressedCount { uint pressed_count; };
#endif

void each(uint node) {
#ifdef MAY_WAIT
    if (is_far != 0 && pressed_count != 0) return;
#endif
    vec3 first = places[node].xyz - known_places[node].xyz, last = first + paths[node].xyz - known_paths[node].xyz;
    if (max(length(first), length(last)) > nodes[node].margin && is_stale == 0) atomicOr(is_stale, 1);
}
