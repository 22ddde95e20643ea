// One invocation makes ADMM's local step for a tet, and scatters its pull on the corners.
#version 450
#include <passflow/each.glsl>
#include <passflow/fixed_point.glsl>
#include <passflow/svd.glsl>

struct Tet { uvec4 corners; vec4 gradients[4]; };

readonly buffer Tets { Tet tets[]; };
readonly buffer X { vec4 x[]; };
buffer Duals { mat4 duals[]; };
buffer Pulls { ivec4 pulls[]; };

const float MOST_FORCE = 4096;

void each(uint i) {
    Tet tet = tets[i];
    mat3 f = mat3(0);
    for (int k = 0; k < 4; k++) f += outerProduct(x[tet.corners[k]].xyz, tet.gradients[k].xyz);

    // The energy is E/2 ‖z − R‖², and the penalty has the same weight, so z lands half-way.
    mat3 target = f + mat3(duals[i]);
    Svd parts = svd(target);
    mat3 z = (target + parts.u * transpose(parts.v)) / 2, dual = target - z;
    duals[i] = mat4(dual);

    for (int k = 0; k < 4; k++) {
        ivec3 pull = to_fixed((z - dual - f) * tet.gradients[k].xyz * tet.gradients[k].w, MOST_FORCE);
        for (int axis = 0; axis < 3; axis++) atomicAdd(pulls[tet.corners[k]][axis], pull[axis]);
    }
}
