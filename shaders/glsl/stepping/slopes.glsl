// What the last step gives a vertex's next one. Without `BDF2` that is nothing.
#include "bdf.glsl"

#ifdef BDF2
readonly buffer OrderBlock { Order order; };
readonly buffer Roundings { vec4 roundings[]; };
readonly buffer Lags { vec4 lags[]; };
readonly buffer Accelerations { vec4 accelerations[]; };
#endif

// The rest of the step is implicit Euler for the time `span`, from the displacement `shift` and with this
// `velocity`. So its last velocity is (displacement − shift) / span.
struct Start { float span; vec3 shift; vec3 velocity; vec3 rounding; };

Start start_of(uint vertex, vec3 velocity, float h) {
#ifdef BDF2
    float past = past_weight(order, h) * h;
    vec3 rounding = roundings[vertex].xyz;
    vec3 shift = rounding + (velocity + lags[vertex].xyz) * past;
    return Start(h - past, shift, velocity + accelerations[vertex].xyz * past, rounding);
#else
    return Start(h, vec3(0), velocity, vec3(0));
#endif
}
