// How a body resists a motion, if all that it touches stands still.
#include "../../linear/block.glsl"
#include "corners.glsl"

readonly buffer Resistances { Resistance resistances[]; };
readonly buffer Coupled { float coupled[]; };

Resistance whole_resistance(uint body) {
    Resistance own = resistances[body];
    for (uint i = 0; i < 4; i++) add_spring(own, LOAD_BLOCK(coupled, 4 * body + i), arms[body][i].xyz);
    return own;
}
