// One invocation finds what the air ghosts add to a particle's density.
#version 450
#include <passflow/sph.glsl>
#include "air.glsl"

readonly buffer Taken { uint taken[]; };
buffer Air { float air[]; };
buffer Compressions { float compressions[]; };
// `tension` is the lack of density that a sampling leaves. WCSPH has nothing else to pull with.
layout(push_constant) uniform Constants { float ghost_volume; float tension; };

// Any one sampling may be off by this share, and by this much. As an error in density that would
// be a blow, so the air's share moves only toward completing the density, as far as those bounds allow.
const float SCATTER = 0.45, STRAY = 0.03;

float density;

void meet(Neighbour other) {
    density += other.volume * kernel_weight(other.distance);
}

void each_particle(uint index, uint place) {
    vec4 own = samples[place];
    float sampled = 0;
    FOR_CELLS(cell, own.xyz, SUPPORT) {
        uvec2 run = run_of(cell);
        for (uint left = bitfieldExtract(~taken[air_slot(cell)], 0, int(run.y - run.x)); left != 0; left &= left - 1) {
            sampled += ghost_volume * kernel_weight(distance(cell + tile_points[run.x + findLSB(left)].xyz, own.xyz));
        }
    }
    float before = air[index];
    if (sampled == 0 && before == 0) return;
    density = own.w * kernel_weight(0);
    meet_neighbours(index, place);
    float least = max((1 - SCATTER) * sampled - STRAY, 0), most = sampled / (1 - SCATTER);
    float wanted = before == 0 ? 1 - density : clamp(before, 1 - density - tension, 1 - density);
    air[index] = clamp(wanted, min(least, before), max(most, before));
    // The change is no motion, and must not be damped as one.
    compressions[index] = density + air[index] - 1;
}
