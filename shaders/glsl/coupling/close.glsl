// Closes a mover's account.
#include "../stepping/clock.glsl"
#include "account.glsl"

readonly buffer ClockBlock { Clock clock; };
buffer Accounts { Account accounts[]; };

// Returns the force that gives its solver the `passed` impulse.
Motion close_account(uint i, Motion passed) {
    accounts[i].passed = passed, accounts[i].duration = clock.step, accounts[i].is_pending = 1;
    return Motion(passed.linear / clock.step, passed.angular / clock.step);
}
