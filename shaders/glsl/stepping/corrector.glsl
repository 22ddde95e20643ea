// How a correction's displacement follows from its acceleration.
#include "bdf.glsl"

readonly buffer OrderBlock { Order order; };
// The share of the own solver's step that this one leaves out.
readonly buffer Brevity { float brevity; };
#ifndef CORRECTOR_ACCESS
#define CORRECTOR_ACCESS readonly
#endif
// The velocity that corrections have added so far in the own solver's step.
CORRECTOR_ACCESS buffer Gains { vec4 gains[]; };
// Those of the last correction, less what the own solver has taken over.
CORRECTOR_ACCESS buffer SlopesBlock { Slopes slopes[]; };

// The displacement is `shift` plus `factor` times the acceleration.
struct Response { vec3 shift; float factor; };

// The own solver moves by the last velocity, and a whole step must match that. Shorter ones blend in the
// last mean velocity as BDF2 does, or they would damp a rebound.
Response response_of(uint vertex, float h) {
    float weight = brevity * past_weight(order, h);
    return Response(h * (gains[vertex].xyz - slopes[vertex].acceleration.xyz * (weight * h / 2)), (1 - weight) * h * h);
}

vec3 acceleration_for(uint vertex, vec3 displacement, float h) {
    Response response = response_of(vertex, h);
    return (displacement - response.shift) / response.factor;
}
