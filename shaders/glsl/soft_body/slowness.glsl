// Projective dynamics' constant matrix resists a rotation, which the material does not. So a
// correction undoes only one part in `slowness()` of an error in rotation.
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
// That false stiffness over the body's inertia, in 1/s².
readonly buffer RotationStiffness { float rotation_stiffness; };

float slowness() {
    return 1 + rotation_stiffness * clock.step * clock.step;
}
