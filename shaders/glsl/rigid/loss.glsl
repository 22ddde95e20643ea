// The energy that contact takes from a body in a substep. Declare `clock` and `bodies` first.
readonly buffer Unhindered { Motion unhindered[]; };

// Its energy at the end of a substep is that of this motion, but for what the start decides.
Motion staggered(Motion motion, Motion surplus) {
    return Motion(motion.linear + surplus.linear - clock.gravity * (clock.step / 2), motion.angular + surplus.angular);
}

float loss_of(uint body, Motion motion, Motion surplus) {
    Motion taken = unhindered[body], sum = staggered(motion, surplus);
    add(taken, motion, -1);
    add(sum, staggered(unhindered[body], surplus), 1);
    return dot_of(momentum_of(bodies[body], taken), sum) / 2;
}
