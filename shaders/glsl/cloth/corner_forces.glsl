// What the kernels that find the forces on a triangle's corners share.
#include "../stepping/clock.glsl"
#include "fabric.glsl"
#include "hinge.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Displacement { vec4 displacement[]; };
readonly buffer Moments { float moments[]; };
// For each side, twice the one across its edge, plus one if they are wound differently.
readonly buffer Twins { uint twins[]; };
writeonly buffer CornerForces { vec4 corner_forces[]; };

void store_forces(uint index, Triangle triangle, mat2x3 sides, vec3 stress) {
    mat3 forces = -triangle.area * deformation_of(triangle, sides) * tensor_of(stress) * shape_gradients(triangle);

    // Each triangle takes its own half of its hinges' gradients, which lies along its normal.
    mat3 edges = mat3(sides[1] - sides[0], -sides[1], sides[0]);
    vec3 torque = vec3(0);
    for (uint side = 0; side < 3; side++) {
        uint twin = twins[3 * index + side];
        float moment = moments[3 * index + side] + (twin % 2 == 0 ? 1 : -1) * moments[twin / 2];
        torque += edges[side] * (moment / max(length(edges[side]), 1e-15));
    }
    forces -= outerProduct(turning_of(sides[0], sides[1]), torque * edges);
    for (uint corner = 0; corner < 3; corner++) corner_forces[3 * index + corner] = vec4(forces[corner], 0);
}
