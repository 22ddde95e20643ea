// Projective dynamics' constant matrix resists a rotation, which the material does not. So a
// correction undoes only one part in `slowness()` of an error in rotation.
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
// That false stiffness over the body's inertia, in 1/s².
layout(constant_id = 1) const float ROTATION_STIFFNESS = 0;

float slowness() {
    return 1 + ROTATION_STIFFNESS * clock.step * clock.step;
}
