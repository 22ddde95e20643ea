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
    // The mass that it has of theirs, and 1 from the exchange's end until they are repaid for that.
    float borrowed;
    float unpaid;
    // The mass of the liquid that its swelling displaces.
    float phantom;
    // Zero until an exchange has ended.
    float duration;
};

// The borrowed mass that the mover's solver had. The rigid solver never has any.
float lent_to(Mover mover, Account account) {
    return turns(mover) ? 0 : account.borrowed;
}
