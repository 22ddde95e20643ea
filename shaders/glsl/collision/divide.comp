// One invocation asks for the steps to be cut until a pair would go only a little too deep in each.
// Crumpling in one long step takes many times the iterations that it does in several short ones.
#version 450
#include <passflow/each.glsl>
#include "node.glsl"
#include "pair.glsl"

readonly buffer Pairs { Pair pairs[]; };
readonly buffer Pressed { uint pressed[]; };
// Through a whole frame.
readonly buffer Paths { vec4 paths[]; };
buffer Division { uint division; };
layout(push_constant) uniform Constants { float steps; float most; };

// In the nodes' margins, which makes it about half an edge.
const float DEEPEST = 4;

void each(uint i) {
    Pair pair = pairs[pressed[i]];
    // A solid's own elasticity decides how its folds close, and coasting says nothing of that.
    Node own = nodes[pair.nodes.x], other = nodes[pair.nodes.w];
    if (own.piece != 0 && own.body == other.body && own.piece == other.piece) return;
    float depth = strain_after(pair, RELATIVE(paths, pair)).depth / steps;
    float allowed = max(DEEPEST * max(own.margin, other.margin), pair.thickness);
    if (!is_pull(pair) && depth > allowed) atomicMax(division, uint(min(ceil(depth / allowed), most)));
}
