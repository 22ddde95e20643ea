// Kelvin and Voigt's viscosity: a rate of Green strain meets the stress that `VISCOSITY` times that strain
// would near rest. Turning makes no such strain, and so is not damped.
#include <passflow/matrix3.glsl>
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
// In s.
layout(constant_id = 1) const float VISCOSITY = 0;

// What `change` adds to the strain at `f`. Subtracting two strains would lose it to rounding.
mat3 strain_change(mat3 f, mat3 change) {
    mat3 half_change = transpose(f + 0.5 * change) * change;
    return 0.5 * (half_change + transpose(half_change));
}

// The second Piola-Kirchhoff stress against a step's `growth` of the strain.
mat3 viscous_stress(mat3 growth, float mu, float lambda) {
    return VISCOSITY / clock.step * (2 * mu * growth + mat3(lambda * trace(growth)));
}

// As `remainders_under`, for the dissipation.
vec4 viscous_remainders(mat3 f, mat3 growth, mat3 change, float mu, float lambda, vec4 s) {
    mat3 turned = transpose(f) * change, first = 0.5 * (turned + transpose(turned)), second = 0.5 * transpose(change) * change;
    mat3 of_first = viscous_stress(first, mu, lambda);
    float squares = double_dot(viscous_stress(growth, mu, lambda), second) + 0.5 * double_dot(of_first, first);
    return s * s * (squares + s * (double_dot(of_first, second) + 0.5 * s * double_dot(viscous_stress(second, mu, lambda), second)));
}
