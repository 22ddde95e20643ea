// A free body's rotation, split into turns that are each exact: one about its angular momentum, and
// one about each principal axis for what is left. Its energy then does not drift.
#include "body.glsl"

// Of an `inertia`, which is that of this `mass`. Also finds how far it turns about each in a `step`, for a unit of angular momentum.
mat3 principal_axes(mat3 inertia, float mass, float step, out vec3 rates) {
    vec3 moments;
    mat3 principal;
    symmetric_eigen(inertia / mass, moments, principal);
    rates = step / (moments * mass);
    return principal;
}

vec4 tumbled(mat3 principal, vec3 rates, vec4 rotation, vec3 momentum) {
    float middle = max(min(rates.x, rates.y), min(max(rates.x, rates.y), rates.z));
    for (uint turn = 0; turn < 6; turn++) {
        uint index = min(turn, 5 - turn);
        vec3 axis = quaternion_rotate(rotation, principal[index]);
        rotation = turned(rotation, axis * (dot(axis, momentum) * (rates[index] - middle) / 2));
    }
    return turned(rotation, momentum * middle);
}
