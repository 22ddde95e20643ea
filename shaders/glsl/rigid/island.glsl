// An island is a set of bodies that manifolds join. Its sums are kept at its first body.
#include <passflow/fixed_point.glsl>
#include <passflow/float.glsl>

// Of a change to the island's motions.
struct Account {
    // The bits of the largest term.
    uint largest;
    // In fixed point: the work that the change does, and twice its own energy.
    int work;
    int size;
};

readonly buffer Roots { uint roots[]; };

float share_of(Account account) {
    float least_energy = 1 - float(account.work) / max(account.size, 1);
    // Even a little of a wild guess is too much.
    if (least_energy < 0.01 || !is_finite(uintBitsToFloat(account.largest))) return 0;
#ifdef WARM_START
    // As much as adds no energy, since a heap sags with any less. One that is far too strong is the replay of a
    // landing, which that much would bounce.
    return clamp(least_energy * (1 + smoothstep(0.4, 0.6, least_energy)), 0, 1);
#else
    // All of a change that is near to exact.
    return account.size == 0 ? 0 : clamp(1.25 * least_energy, 0, 1);
#endif
}
