// The bodies between two substeps.
#include <passflow/quaternion.glsl>
#include "body.glsl"
#include "geometry.glsl"

readonly buffer GeometryOf { uint geometry_of[]; };
readonly buffer LinkOf { uint links_of[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Rotations { vec4 rotations[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Spins { vec4 spins[]; };

Body body_at(uint i) {
    Geometry geometry = geometries[geometry_of[i]];
    mat3 yielding = inverse_of_inertia(inertia_of(geometry, quaternion_to_matrix(rotations[i])));
    return Body(
        positions[i].xyz, 1 / geometry.mass, rotations[i], diagonal_of(yielding), geometry_of[i], off_diagonal_of(yielding), links_of[i]);
}
