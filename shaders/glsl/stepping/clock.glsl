// Where a solver stands within a frame.
#ifndef CLOCK_GLSL
#define CLOCK_GLSL

struct Clock {
    vec3 gravity;
    // The length of this substep, in s.
    float step;
    // The shares of the frame at which it starts and ends.
    float start;
    float end;
    uint next_substep;
};

#endif
