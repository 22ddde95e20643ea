// One invocation splits a vertex's share of Newton's direction into the body's rigid motion and the rest.
#version 450
#include <passflow/each.glsl>
#include "turn.glsl"

readonly buffer Sums { mat4 sums; };
writeonly buffer Deformation { vec4 deformation[]; };
// From the centre of mass.
writeonly buffer Arms { vec4 arms[]; };
writeonly buffer Spin { vec4 spin; };

void each(uint vertex) {
    RigidMotion motion = fit_motion(sums);
    vec3 arm = place_of(vertex) - motion.centre;
    deformation[vertex] = vec4(direction[vertex].xyz - motion.drift - cross(motion.spin, arm), 0);
    arms[vertex] = vec4(arm, 0);
    if (vertex == 0) spin = vec4(motion.spin, 0);
}
