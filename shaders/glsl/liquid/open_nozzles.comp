// One invocation finds what each emitter has poured in this substep, and makes room for it.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "nozzle.glsl"

readonly buffer ClockBlock { Clock clock; };
buffer Nozzles { Nozzle nozzles[]; };
buffer TallyBlock { Tally tally; };
buffer Count { uint count; };
writeonly buffer Born { uint born; };
layout(push_constant) uniform Constants { float spacing; uint capacity; };

void each(uint) {
    uint total = 0;
    for (uint index = 0; index < nozzles.length(); index++) {
        Nozzle nozzle = nozzles[index];
        float poured = length(nozzle.velocity) * max(min(clock.time, nozzle.stop) - nozzle.start, 0);
        uint layers = max(uint(min(poured / spacing + 0.5, 4e9)), nozzle.layers_poured), due = layers - nozzle.layers_poured;
        uint fitting = min(due, (capacity - count - total) / nozzle.points);
        nozzles[index].layers_poured = layers;
        nozzles[index].first_layer = nozzle.layers_poured;
        nozzles[index].batch = fitting * nozzle.points;
        total += fitting * nozzle.points;
        tally.withheld += (due - fitting) * nozzle.points;
    }
    born = total, count += total, tally.emitted += total;
}
