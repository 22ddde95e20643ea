// One invocation lets a row creep under the force of the last step, and starts its next.
//
// The row is a spring in series with a second one that has a dashpot beside it. Starting the
// multiplier away from zero moves the first spring's rest value by the second one's stretch.
#version 450
#include <passflow/each.glsl>

readonly buffer TimeStep { float time_step; };
buffer Multipliers { float multipliers[]; };
// The second spring's stretch, over the first one's compliance.
buffer Crept { float crept[]; };
// The second spring's compliance over the first one's, and its retardation time.
layout(push_constant) uniform Constants { float ratio; float time; };

void each(uint row) {
    float squared_step = time_step * time_step, force = -multipliers[row] / squared_step - crept[row];
    float next = mix(crept[row], ratio * force, time_step / (time_step + time));
    crept[row] = next;
    multipliers[row] = -next * squared_step;
}
