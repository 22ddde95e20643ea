// Where an articulation stands in a substep.
#ifndef PROGRESS_GLSL
#define PROGRESS_GLSL

const uint ASLEEP = 2, UNTOUCHED = 1, TOUCHED = 0;

struct Progress {
    uint activity;
    // The manifolds on it that press and are relaxed against a share of its mass, and one for any that may come to.
    uint crowding;
    // Whether the solve that is under way has converged.
    uint is_settled;
};

#endif
