// One invocation counts the particles that have drained away.
#version 450
#include <passflow/each.glsl>
#include "nozzle.glsl"

readonly buffer Gone { uint gone; };
buffer TallyBlock { Tally tally; };
buffer Count { uint count; };

void each(uint) {
    count -= gone, tally.drained += gone;
}
