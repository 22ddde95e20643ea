// One invocation reports a word that is a NaN or an infinity.
#version 450
#include <passflow/each.glsl>
#include <passflow/../check/record.glsl>

readonly buffer Words { uint words[]; };
// For each word of an element.
readonly buffer IsFloat { uint is_float[]; };
layout(push_constant) uniform Constants { uint inspection; uint ignored; uint allows_infinity; };

void each(uint word) {
    uint bits = words[word], found = passflow_non_finite_at(word, bits);
    if (allows_infinity != 0 && found % 2 == 0) return;
    if (passflow_is_non_finite(bits) && bits != ignored && is_float[word % is_float.length()] != 0) {
        passflow_report(inspection, 0, found);
    }
}
