// One invocation finds the forces with which a body resists a motion of its corners.
#version 450
#include <passflow/each.glsl>
#include "corners.glsl"

readonly buffer Resistances { Resistance resistances[]; };
readonly buffer X { mat4 x[]; };
writeonly buffer Result { mat4 result[]; };

void each(uint body) {
    Resistance own = resistances[body];
    Motion motion = fitted_to(arms[body], x[body]);
    vec3 force = own.linear * motion.linear + own.mixed * motion.angular;
    result[body] = spread_over(arms[body], Motion(force, motion.linear * own.mixed + own.angular * motion.angular));
}
