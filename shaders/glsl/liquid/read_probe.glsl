// Reads the probes by the kernel's `pressure_at`.
#include <passflow/each.glsl>

readonly buffer Probes { vec4 probes[]; };
writeonly buffer Readings { float readings[]; };

void each(uint probe) {
    readings[probe] = pressure_at(probes[probe].xyz);
}
