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
    // What each particle near it gets back for the mass that it borrowed before, in m/s.
    vec3 refund;
    float borrowed;
    // The mass of the liquid that its swelling displaces.
    float phantom;
    // Zero until an exchange has ended.
    float duration;
};
