// What passes between a mover and the particles in one exchange.
#include "mover.glsl"

struct Account {
    // Its motion at the start.
    Motion start;
    // The force of all else on it, as in the exchange before.
    Motion other;
    // The impulse that the particles gave it, and the one that its solver was given.
    Motion received;
    Motion passed;
    // What it received as it took its added mass on, which the particles owe.
    vec3 merging;
    // Its added mass, and 1 from the exchange's end until they have the momentum of that.
    float added_mass;
    float is_pending;
    // Zero until an exchange has ended.
    float duration;
    // The mean of all the other forces on it lately.
    vec3 load;
};

// The added mass that the mover's solver had. The rigid solver never has any.
float solver_added_mass(Mover mover, Account account) {
    return turns(mover) ? 0 : account.added_mass;
}
