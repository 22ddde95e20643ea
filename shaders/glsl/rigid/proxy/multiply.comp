// One invocation finds the forces with which a body resists a motion of its corners.
#version 450
#include <passflow/each.glsl>
#include "corners.glsl"
#ifdef JOINTS
#include "joints.glsl"
#endif

readonly buffer Resistances { Resistance resistances[]; };
readonly buffer X { mat4 x[]; };
writeonly buffer Result { mat4 result[]; };

void each(uint body) {
    Resistance own = resistances[body];
    Motion motion = fitted_to(arms[body], x[body]);
    Motion load = Motion(own.linear * motion.linear + own.mixed * motion.angular, motion.linear * own.mixed + own.angular * motion.angular);
#ifdef JOINTS
    FOR_EACH_JOINT(body, at, side, add(load, joint_springs[at].levers[side], tangent_of(joint_springs[at]) * TRAVEL(at, x)))
#endif
result[body] = spread_over(arms[body], load);
}
