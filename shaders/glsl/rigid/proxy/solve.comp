// One invocation finds the rigid motion that forces on a body's corners would cause, if all that it
// touches stood still.
#version 450
#include <passflow/each.glsl>
#include "../../linear/block.glsl"
#include "corners.glsl"

readonly buffer Resistances { Resistance resistances[]; };
readonly buffer Coupled { float coupled[]; };
readonly buffer X { mat4 x[]; };
writeonly buffer Result { mat4 result[]; };

// Keeps the blocks definite where a light body's inertia is lost in the rounding of its springs.
const float INFLATION = 1e-5;

void each(uint body) {
    Resistance own = resistances[body];
    for (uint i = 0; i < 4; i++) add_spring(own, LOAD_BLOCK(coupled, 4 * body + i), arms[body][i].xyz);
    Motion load = resultant_of(arms[body], x[body]);
    mat3 yielding = inverse_of_inertia(own.linear + mat3(INFLATION * trace(own.linear))), lever = yielding * own.mixed;
    mat3 turning = own.angular + mat3(INFLATION * trace(own.angular)) - transpose(own.mixed) * lever;
    vec3 turn = inverse_of_inertia(turning) * (load.angular - load.linear * lever);
    result[body] = moves_of(arms[body], Motion(yielding * load.linear - lever * turn, turn));
}
