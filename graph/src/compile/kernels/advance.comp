// One workgroup counts an iteration of a loop, tests its condition, and sizes the next iteration.
#version 450
#include "gate.glsl"

buffer State {
    uint running;
    uint phase;
    uint ending;
    uint iterations;
    float value;
    uint runs;
    uint capped_runs;
    uint total_iterations;
    uint skipped_iterations;
} state;

layout(push_constant) uniform Constants {
    uint word;
    uint test;
    uint operand;
    uint starts_chunk;
    uint cap;
    uint period;
};

const uint UNFINISHED = 0, CONVERGED = 1, CAPPED = 2, NON_FINITE = 3;

shared bool goes_on;

void count_iteration() {
    if (state.running == 0) {
        state.iterations = 0;
        state.runs += 1;
    }
    state.iterations += 1;
    state.total_iterations += 1;
    state.phase = state.iterations % period;

    uint value = tested[word];
    state.value = is_float_test(test) ? uintBitsToFloat(value) : float(value);
    state.ending = is_non_finite(value, test)  ? NON_FINITE
                 : holds(value, test, operand) ? CONVERGED
                 : state.iterations >= cap     ? CAPPED
                                               : UNFINISHED;
    state.capped_runs += uint(state.ending == CAPPED);
    state.running = uint(state.ending == UNFINISHED);
}

void main() {
    if (gl_LocalInvocationIndex == 0) {
        // The first iteration of a chunk runs whenever the region around the loop does.
        bool has_run = (starts_chunk != 0 ? enclosing : state.running) != 0;
        if (has_run) count_iteration();
        else state.skipped_iterations += 1;
        goes_on = state.running != 0;
    }
    barrier();
    set_gate(goes_on);
}
