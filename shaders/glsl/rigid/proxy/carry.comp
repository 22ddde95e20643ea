// One invocation finds the force that other solvers' bodies put on a body, from what that has moved.
#version 450
#include <passflow/each.glsl>
#include "../../stepping/corrector.glsl"
#include "props.glsl"

// The impulse beyond that of the carried force: in all the implicit steps so far, and in the last.
buffer Excesses { Motion excesses[][2]; };

#ifdef JOINTS
#include "joints.glsl"

// The forces on the corners that are left at the end. The locked rows of a link's joints have taken those.
readonly buffer Unbalanced { mat4 unbalanced[]; };
#endif

void meet(Spring, vec3, vec3) {}

void each(uint body) {
    float h = clock.step;
    mat4 found;
    for (uint i = 0; i < 4; i++) found[i] = vec4(acceleration_for(4 * body + i, displacement[body][i].xyz, h), 0);
    Motion excess = STILL;
    add(excess, resultant_of(arms[body], found), arms[body][0].w * h);
    // The props' force is blended with the last step's. That is none in a whole step, and about the same in a part of one.
    Motion held = meet_props(body);
#ifdef JOINTS
    if (links_of[body] != 0) add(held, joint_forces_on(body), 1), add(held, resultant_of(arms[body], unbalanced[body]), -1);
#endif
    add(excess, held, -h * (1 - past_weight(order, h) * (1 - brevity)));
    add(excesses[body][0], excess, 1);
    excesses[body][1] = excess;
}
