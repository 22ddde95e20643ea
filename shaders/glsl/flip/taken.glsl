// What solids take of a slot is three whole numbers.
#include <passflow/fixed_point.glsl>

// The room that its cell loses, the liquid that they displace from it, and a bit for each face that a thin one closes.
const int ROOM = 0, VOLUME = 1, CLOSED = 2;
// In cells' volumes.
const float TAKEN_RANGE = 16;

vec3 not_closed(int bits) {
    return vec3(equal(bits & ivec3(1, 2, 4), ivec3(0)));
}
