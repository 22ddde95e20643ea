// One invocation rules out the air ghosts that a sample or its images are too near.
#version 450
#include <passflow/each.glsl>
#include "space.glsl"
#include "air.glsl"

readonly buffer Samples { vec4 samples[]; };
buffer Taken { uint taken[]; };

// More than the holes of a lattice, so that there is no air within the liquid.
const float GAP = 0.9;

void each(uint place) {
    vec4 own = samples[place];
    if (own.w == 0) return;
    FOR_WALLS(sides, own.xyz, RIM + GAP - 0.01) {
        vec3 image = image_of(own.xyz, walls_on(sides));
        FOR_CELLS(cell, image, GAP) {
            uvec2 run = run_of(cell);
            uint bits = 0;
            for (uint at = run.x; at < run.y; at++) bits |= uint(distance(cell + tile_points[at].xyz, image) < GAP) << (at - run.x);
            if (bits != 0) atomicOr(taken[air_slot(cell)], bits);
        }
    }
}
