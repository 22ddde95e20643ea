// One invocation sums a short run of partial sums.
#version 450
#include "segments.glsl"

readonly buffer Partials { Total partials[]; };

Total term(uint item) {
    return partials[item];
}
