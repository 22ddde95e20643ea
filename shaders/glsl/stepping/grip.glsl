// What a hand does to all that it holds.
#ifndef GRIP_GLSL
#define GRIP_GLSL

// The share of its gap to the hand that a held point closes in a second, when it has settled.
const float CLOSING_RATE = 20;

// The drag on a held body, in 1/s, which stops it swinging. It is less if a step could not bear it.
float drag_rate(float step) {
    return min(7, 0.25 / step);
}

vec3 no_longer_than(float most, vec3 v) {
    float size = length(v);
    return size > most ? v * (most / size) : v;
}

#endif
