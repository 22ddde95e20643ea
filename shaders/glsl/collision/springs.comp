// One invocation makes a spring of a pressed pair, and enters it in its nodes' lists.
#version 450
#include <passflow/each.glsl>
#include "firmness.glsl"
#include "spring.glsl"

readonly buffer Pairs { Pair pairs[]; };
readonly buffer Pressed { uint pressed[]; };
readonly buffer Paths { vec4 paths[]; };
readonly buffer Firmness { float firmness[]; };
readonly buffer UseStarts { uint use_starts[]; };
buffer Filled { uint filled[]; };
writeonly buffer Uses { uint uses[]; };
writeonly buffer Springs { Spring springs[]; };
// As `overlap.comp` gives it, and in `w` whether a pair is too deep.
writeonly buffer Overlap { vec4 overlap; };

// A pull must move whole sheets by a few of their vertices.
const float PULL_RATIO = 2;

void each(uint i) {
    uint index = pressed[i];
    Pair pair = pairs[index];
    float softness = 0;
    for (int corner = 0; corner < 4; corner++) {
        uint node = pair.nodes[corner];
        float weight = abs(pair.weights[corner]);
        if (nodes[node].mobility > 0) softness += weight / max(usual_firmness(node), firmness[node]);
        if (weight > 0) uses[use_starts[node] + atomicAdd(filled[node], 1)] = 4 * index + corner;
    }
    float stiffness = min((is_pull(pair) ? PULL_RATIO : 1) / max(softness, 1e-30), most_firmness());
    Strain strain = strain_after(pair, RELATIVE(paths, pair));
    springs[index] = Spring(strain.stretch, strain.depth, strain.held, stiffness);
    overlap.y = 1;
    if (strain.held < 1 && pair.friction > 0) overlap.z = 1;
    if (!is_pull(pair) && strain.depth > 1.5 * TOO_DEEP * pair.clearance && stiffness < 0.4 * most_firmness()) overlap.w = 1;
}
