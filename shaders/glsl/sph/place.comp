// One invocation copies a sample to its place in the grid, and finds whether the lists still hold.
#version 450
#include <passflow/each.glsl>
#include <passflow/neighbours.glsl>
#include "kernel.glsl"
#include "samples.glsl"

writeonly buffer Samples { vec4 samples[]; };
writeonly buffer Motions { vec4 motions[]; };
buffer IsStale { uint is_stale; };
// The top speed that any ghost has had.
buffer SolidSpeed { uint solid_speed; };

void visit(uint, vec3) {}

void each(uint place) {
    GridPoint sorted = grid_points[place];
    vec3 velocity;
    vec4 now = sample_of(sorted.index, velocity);
    samples[place] = now, motions[place] = vec4(velocity, 0);
    uint taken = grid_starts[grid_starts.length() - 1];
    bool takes_part = now.w > 0, took_part = place < taken;
    bool has_drained = IS_COUNTED && (taken > count + ghosts.length() || sorted.index >= count && sorted.index < space.capacity);
    bool has_strayed = distance(now.xyz, sorted.position) > (grid_scale.radius - SUPPORT) / 2;
    if (takes_part != took_part || has_drained || (takes_part && has_strayed)) atomicOr(is_stale, 1);
    if (sorted.index >= space.capacity && velocity != vec3(0)) atomicMax(solid_speed, floatBitsToUint(length(velocity)));
}
