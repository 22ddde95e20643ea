// Gives bodies their stack heights, and lists them layer by layer.
#include "one_group.glsl"

STAGED buffer Heights { uint heights[]; };
// The start and the length of each layer in `stacked`. A partition's first holds the bodies of height 1.
STAGED buffer Layers { uvec2 layers[]; };
STAGED buffer Stacked { uint stacked[]; };
STAGED buffer Depth { uint depth; };

// Puts `body` in the `layer` that begins at `start`, unless it has one.
void reach(uint body, uint height, uint layer, uint start) {
    if (atomicCompSwap(heights[body], 0, height) != 0) return;
    uint place = atomicAdd(layers[layer].y, 1);
    stacked[start + place] = body;
    if (place == 0) layers[layer].x = start, atomicMax(depth, height);
}
