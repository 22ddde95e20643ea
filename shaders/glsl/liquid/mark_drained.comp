// One invocation finds whether a particle has stayed out of the drains all through its substep.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
// Each one's low and high corner.
readonly buffer Drains { vec4 drains[][2]; };
writeonly buffer Stays { uint stays[]; };
buffer Gone { uint gone; };

void each(uint i) {
    vec3 end = positions[i].xyz, back = -clock.step * velocities[i].xyz;
    vec3 slowness = 1 / mix(back, vec3(1e-20), lessThan(abs(back), vec3(1e-20)));
    bool is_drained = false;
    for (uint drain = 0; drain < drains.length(); drain++) {
        vec3 to_low = (drains[drain][0].xyz - end) * slowness, to_high = (drains[drain][1].xyz - end) * slowness;
        vec3 enter = min(to_low, to_high), leave = max(to_low, to_high);
        is_drained = is_drained || max(max(enter.x, enter.y), max(enter.z, 0)) <= min(min(leave.x, leave.y), min(leave.z, 1));
    }
    stays[i] = uint(!is_drained);
    if (is_drained) atomicAdd(gone, 1);
}
