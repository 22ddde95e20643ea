// One invocation finds the rigid motion that forces on a body's corners would cause, if all that it
// touches stood still.
#version 450
#extension GL_EXT_control_flow_attributes : require
#include <passflow/each.glsl>
#include "resistance.glsl"

readonly buffer X { mat4 x[]; };
writeonly buffer Result { mat4 result[]; };

// Keeps the blocks definite where a light body's inertia is lost in the rounding of its springs.
const float INFLATION = 1e-5;

#ifdef JOINTS
#include "../joints/tree.glsl"

readonly buffer LinkOf { uint links_of[]; };

// An articulation's root finds the motions of all its links, which keep to their joints.
void solve_links(uint link) {
    if (joints[link].parent != NONE) return;
    uvec2 links = uvec2(link, joints[link].after);
    for (link = links.x; link < links.y; link++) nodes[link].pending = resultant_of(arms[joints[link].body], x[joints[link].body]);
    solve_tree(links);
    for (link = links.x; link < links.y; link++) result[joints[link].body] = moves_of(arms[joints[link].body], nodes[link].change);
}
#endif

void each(uint body) {
#ifdef JOINTS
    if (links_of[body] != 0) {
        solve_links(link_numbered(links_of[body]));
        return;
    }
#endif
    Resistance own = whole_resistance(body);
    Motion load = resultant_of(arms[body], x[body]);
    mat3 yielding = inverse_of_inertia(own.linear + mat3(INFLATION * trace(own.linear))), lever = yielding * own.mixed;
    mat3 turning = own.angular + mat3(INFLATION * trace(own.angular)) - transpose(own.mixed) * lever;
    vec3 turn = inverse_of_inertia(turning) * (load.angular - load.linear * lever);
    result[body] = moves_of(arms[body], Motion(yielding * load.linear - lever * turn, turn));
}
