// The particles near a mover, in fixed point: all of them, and those that touch it or soon will.
struct Crowd { uint near; uint touching; };

// What one particle adds to a sum.
const float CROWD_STEPS = 1024;
