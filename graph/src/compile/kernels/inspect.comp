// One invocation records a word that is a NaN or an infinity, unless an earlier pass left one.
#version 450
#include <passflow/each.glsl>

readonly buffer Words { uint words[]; };
// For each word of an element.
readonly buffer IsFloat { uint is_float[]; };
// `earliest` is the complement of twice the word's number, plus one for a NaN.
buffer Fault { uint is_sealed; uint inspection; uint earliest; } fault;
layout(push_constant) uniform Constants { uint inspection; uint ignored; };

void each(uint word) {
    uint magnitude = words[word] & 0x7fffffffu;
    if (magnitude < 0x7f800000u || words[word] == ignored) return;
    if (is_float[word % is_float.length()] == 0 || fault.is_sealed != 0) return;
    uint first = atomicCompSwap(fault.inspection, 0, inspection);
    if (first == 0 || first == inspection) {
        atomicMax(fault.earliest, ~(2 * word + uint(magnitude > 0x7f800000u)));
    }
}
