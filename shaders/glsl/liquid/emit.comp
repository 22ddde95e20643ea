// One invocation places a new particle where it has flown to since it left its emitter.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "nozzle.glsl"

uniform Domain { vec4 low; vec4 high; } domain;
readonly buffer ClockBlock { Clock clock; };
readonly buffer Nozzles { Nozzle nozzles[]; };
readonly buffer Points { vec4 points[]; };
readonly buffer TallyBlock { Tally tally; };
readonly buffer Count { uint count; };
writeonly buffer Positions { vec4 positions[]; };
writeonly buffer Velocities { vec4 velocities[]; };
writeonly buffer Ids { uint ids[]; };
layout(push_constant) uniform Constants { float spacing; };

void each(uint i) {
    uint index = 0, own = i;
    for (; own >= nozzles[index].batch; index++) own -= nozzles[index].batch;
    Nozzle nozzle = nozzles[index];
    float age = clock.time - nozzle.start - (nozzle.first_layer + own / nozzle.points + 0.5) * spacing / length(nozzle.velocity);
    vec4 point = points[nozzle.first_point + own % nozzle.points];
    vec3 flown = point.xyz + age * (nozzle.velocity + age / 2 * clock.gravity);

    uint particle = count - pass_count() + i;
    positions[particle] = vec4(clamp(flown, domain.low.xyz, domain.high.xyz), point.w);
    velocities[particle] = vec4(nozzle.velocity + (age - clock.step / 2) * clock.gravity, 0);
    ids[particle] = particle + tally.drained;
}
