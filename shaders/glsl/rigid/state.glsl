// The bodies between two substeps.
#include <passflow/quaternion.glsl>
#include "body.glsl"
#include "form.glsl"

readonly buffer FormOf { uint form_of[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Rotations { vec4 rotations[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Spins { vec4 spins[]; };

Body body_at(uint i) {
    Form form = forms[form_of[i]];
    mat3 yielding = inverse_of_inertia(inertia_of(form, quaternion_to_matrix(rotations[i])));
    return Body(
        positions[i].xyz, 1 / form.mass, rotations[i], diagonal_of(yielding), form_of[i], off_diagonal_of(yielding));
}
