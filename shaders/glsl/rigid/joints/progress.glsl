// Where an articulation stands in a substep.
#ifndef PROGRESS_GLSL
#define PROGRESS_GLSL

// Only one that is touched is solved. One that is paused has contacts, which are solved well enough.
const uint TOUCHED = 0, UNTOUCHED = 1, PAUSED = 2, ASLEEP = 3;

struct Progress {
    uint activity;
    // The manifolds on it that press and are relaxed against a share of its mass, and one for any that may come to.
    uint crowding;
    // Whether the solve that is under way has converged.
    uint is_settled;
    // Whether the next may start from its factors.
    uint is_factorised;
};

#endif
