// One invocation places a new particle where it has flown to since it left its emitter.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "nozzle.glsl"

uniform Domain { vec4 low; vec4 high; } domain;
readonly buffer ClockBlock { Clock clock; };
readonly buffer Nozzles { Nozzle nozzles[]; };
readonly buffer Mouths { Mouth mouths[]; };
readonly buffer Points { vec4 points[]; };
readonly buffer TallyBlock { Tally tally; };
readonly buffer Count { uint count; };
writeonly buffer Positions { vec4 positions[]; };
writeonly buffer Velocities { vec4 velocities[]; };
writeonly buffer Ids { uint ids[]; };
// `scatters` if the particles need not keep apart.
layout(push_constant) uniform Constants { float spacing; uint scatters; };

const float GOLDEN_RATIO = 1.618034, TAU = 6.2831853;

// Moves a point of a layer off the lattice, which would show as rays where the stream spreads.
vec3 scattered(Mouth mouth, vec3 point, uint layer) {
    mat3 axes = mat3(mouth.axes);
    vec3 offset = point - mouth.position;
    float angle = TAU * fract(layer % 4096 / GOLDEN_RATIO);
    if (mouth.is_round != 0) return mouth.position + cos(angle) * offset + sin(angle) * cross(axes[2], offset);
    vec2 sides = vec2(length(axes[0]), length(axes[1])), strides = 2 / max(round(2 * sides / spacing), 1);
    return point + mat2x3(axes) * (strides * (fract(layer % 4096 * vec2(0.754878, 0.56984)) - 0.5) / 2);
}

void each(uint i) {
    uint index = 0, own = i;
    for (; own >= nozzles[index].batch; index++) own -= nozzles[index].batch;
    Nozzle nozzle = nozzles[index];
    uint layer = nozzle.first_layer + own / nozzle.points;
    // Flat layers would part into discs where the stream stretches.
    float lag = scatters != 0 ? fract(0.5 + own % nozzle.points / GOLDEN_RATIO) : 0.5;
    float age = clock.time - nozzle.start - (layer + lag) * spacing / length(nozzle.velocity);
    vec4 point = points[nozzle.first_point + own % nozzle.points];
    if (scatters != 0) point.xyz = scattered(mouths[index], point.xyz, layer);
    vec3 flown = point.xyz + age * (nozzle.velocity + age / 2 * clock.gravity);

    uint particle = count - pass_count() + i;
    positions[particle] = vec4(clamp(flown, domain.low.xyz, domain.high.xyz), point.w);
    velocities[particle] = vec4(nozzle.velocity + (age - clock.step / 2) * clock.gravity, 0);
    ids[particle] = particle + tally.drained;
}
