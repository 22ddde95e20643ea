// Loop unrolling. A GPU waits for one turn's loads before it starts the next turn's, unless no branch parts them.
#ifndef UNROLL_GLSL
#define UNROLL_GLSL
#extension GL_EXT_control_flow_attributes : require

#ifdef PASSFLOW_WIDE
const uint PASSFLOW_UNROLL = 4;
#else
const uint PASSFLOW_UNROLL = 1;
#endif

// Runs `statement` for each `at` from `first` to `end`, where `mask` is 1. Past the end it may repeat one with a `mask` of 0.
#define UNROLLED(at, first, end, stride, statement) \
    for (uint base = (first), limit = (end); base < limit; base += PASSFLOW_UNROLL * (stride)) { \
        [[unroll]] for (uint turn = 0; turn < PASSFLOW_UNROLL; turn++) { \
            bool is_within = turn == 0 || base + turn * (stride) < limit; \
            uint at = is_within ? base + turn * (stride) : base; \
            float mask = float(is_within); \
            statement; \
        } \
    }

#endif
