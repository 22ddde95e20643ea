// An island is a set of bodies that manifolds join. Its sums are kept at its first body.
#include <passflow/fixed_point.glsl>

// Of a change to the island's motions.
struct Account {
    // In fixed point: the work that the change does, and twice its own energy; then the squares of the
    // speeds by which contacts are wrong, after it and before.
    ivec4 sums;
    // The bits of the largest term of each pair.
    uvec2 largest;
};

readonly buffer Roots { uint roots[]; };

float share_of(Account account) {
    vec4 sums = account.sums;
    float least_energy = 1 - sums.x / max(sums.y, 1);
#ifdef WARM_START
    // As much as adds no energy, since a heap sags with any less.
    return clamp(2 * least_energy, 0, 1);
#else
    // What leaves the least energy, and less unless it solves the contacts far better. Of a change that
    // is near to exact, that is all.
    float useful = sums.z == 0 ? 1 : 1.5 - 4 * sums.z / max(sums.w, 1);
    return clamp(min(1.25 * least_energy, useful), 0, 1);
#endif
}
