// An island's flags: whether it bounces, and whether joints or moving colliders may give it energy.
const uint REBOUNDS = 1, IS_DRIVEN = 2;

readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Spins { vec4 spins[]; };
readonly buffer Surpluses { Motion surpluses[]; };

// Since the last substep.
Motion change_of(uint body, Motion motion) {
    add(motion, surpluses[body], 1);
    return Motion(motion.linear - velocities[body].xyz, motion.angular - spins[body].xyz);
}
