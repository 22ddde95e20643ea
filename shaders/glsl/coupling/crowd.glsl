// The particles near a mover.

// In spacings.
const float CROWD_DEPTH = 2.5;
// What one particle adds to the sum.
const float CROWD_STEPS = 1024;
