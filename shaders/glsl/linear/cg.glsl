// The scalars that conjugate gradients carries between iterations. M is the preconditioner.

const uint LANCZOS_STEPS = 16;

struct CgState {
    // The length of the last step, and the weight of the direction before in its own.
    float alpha;
    float beta;
    // The squared norm of the right-hand side.
    float rhs_norm;
    // r · M⁻¹r
    float alignment;
    // p · Mp
    float direction_norm;
    // x · Ax
    float energy;
    // The largest p · Mp / p · Ap so far, which approaches one over the lowest eigenvalue of M⁻¹A.
    float softness;
    uint iterations;
    uint was_truncated;
    // The first step lengths and direction weights, which hold the spectrum of M⁻¹A.
    float alphas[LANCZOS_STEPS];
    float betas[LANCZOS_STEPS];
};

// Zero once the residual has vanished.
float ratio(float numerator, float denominator) {
    return denominator > 0 ? numerator / denominator : 0;
}
