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
    // The time at which the frame starts, in s.
    float elapsed;
};

#endif
