// Where a solver stands within a frame.
#ifndef CLOCK_GLSL
#define CLOCK_GLSL

struct Clock {
    // The length of this substep, in s.
    float step;
    // The shares of the frame at which it starts and ends.
    float start;
    float end;
    uint next_substep;
    vec3 gravity;
    // The time since the first substep started, when this one ends, in s.
    float time;
    // The same when the frame started. Summing tiny steps would lose them.
    float frame_start;
    // The time that forces act for. In leapfrog that runs from the middle of the last substep.
    float kick;
};

// The share of the frame at which the next substep will start.
float next_start(Clock clock) {
    return clock.next_substep == 0 ? 0 : clock.end;
}

// Whether this substep ends the frame.
bool ends_frame(Clock clock) {
    return clock.end > 1 - 1e-6;
}

// Whether the step `now` is the first or the last of those that a `whole` one is cut into.
bool is_first_of(Clock whole, Clock now) {
    return now.start <= whole.start + 1e-6;
}

bool is_last_of(Clock whole, Clock now) {
    return now.end >= whole.end - 1e-6;
}

#endif
