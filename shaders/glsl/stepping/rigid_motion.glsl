// The rigid motion that fits some vertices' motion best, by mass.
#include <passflow/matrix3.glsl>
#define MAT3_BLOCKS
#include "../linear/block.glsl"

// For a unit mass at `x`. The columns are the first moment, the momentum, the angular momentum and the squares.
// Their last elements are the products yz, zx and xy, and the mass.
mat4 moments(vec3 x, vec3 v) {
    return mat4(vec4(x, x.y * x.z), vec4(v, x.z * x.x), vec4(cross(x, v), x.x * x.y), vec4(x * x, 1));
}

struct RigidMotion {
    vec3 centre;
    vec3 drift;
    vec3 spin;
    // The mean squared distance from the centre.
    float spread;
};

RigidMotion fit_motion(mat4 sums) {
    mat4 means = sums / sums[3].w;
    vec3 centre = means[0].xyz, drift = means[1].xyz;
    mat3 spread = symmetric_matrix(means[3].xyz, transpose(means)[3].xyz) - outerProduct(centre, centre);
    vec3 spin = pseudo_inverse(mat3(trace(spread) * 1.000001) - spread) * (means[2].xyz - cross(centre, drift));
    return RigidMotion(centre, drift, spin, trace(spread));
}
