// A pair that moves no implicit body is left to the short substeps. But a heavy load on light bodies is
// too much for those, so the implicit solve takes over where such a pair is pressed far in.
#ifndef BACKSTOP_GLSL
#define BACKSTOP_GLSL
#include "node.glsl"
#include "pair.glsl"

// In clearances.
const float BACKSTOP_DEPTH = 0.3;

bool is_in_solve(Pair pair) {
    return moves_kind(pair.nodes, pair.weights, 1) || !is_pull(pair) && takes_short_steps(pair.nodes);
}

// The depth at which the solve starts to press.
float depth_allowed(Pair pair) {
    return moves_kind(pair.nodes, pair.weights, 1) ? 0 : BACKSTOP_DEPTH * pair.clearance;
}

#endif
