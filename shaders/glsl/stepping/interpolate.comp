// One invocation takes a vertex to where its stride has it at the end of a part of the step. At first it
// is at the end of the whole.
#version 450
#include <passflow/each.glsl>
#include "clock.glsl"

readonly buffer Whole { Clock whole; };
readonly buffer Now { Clock now; };
readonly buffer Strides { vec4 strides[]; };
buffer Positions { vec4 positions[]; };
// As in `corrector.glsl`.
writeonly buffer Brevity { float brevity; };

void each(uint vertex) {
    float from = is_first_of(whole, now) ? whole.end : now.start;
    positions[vertex].xyz += strides[vertex].xyz * ((now.end - from) / (whole.end - whole.start));
    if (vertex == 0) brevity = max(1 - now.step / whole.step, 0);
}
