// Each node's springs, in a fixed order. A use is four times the pair, plus the node's place in it.

#include "../ops/unroll.glsl"

readonly buffer UseStarts { uint use_starts[]; };
readonly buffer Uses { uint uses[]; };
