// One invocation finds whether any collider has moved since the grid last sampled them.
#version 450
#include <passflow/each.glsl>
#include "../stepping/travel.glsl"

readonly buffer Travels { Travel travels[]; };
buffer Sampled { Travel sampled[]; };
// Bits of the colliders' top speed, which stays zero until the first sampling has run.
buffer Speed { uint speed; };
writeonly buffer IsStale { uint is_stale; };

void each(uint) {
    bool has_changed = speed == 0;
    for (uint index = 0; index < travels.length(); index++) {
        Travel travel = travels[index];
        bool moves = travel.from_rotation != travel.to_rotation || travel.from_position != travel.to_position;
        has_changed = has_changed || moves || travel != sampled[index];
        sampled[index] = travel;
    }
    if (has_changed) speed = floatBitsToUint(1e-30);
    is_stale = uint(has_changed);
}
