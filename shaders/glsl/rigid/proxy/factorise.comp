// One invocation eliminates an articulation's joints, with its links' resistances in place of their inertias. Each row
// is as locked or as free as the bodies' own step has left it, until the forces would overpower it.
#version 450
#include <passflow/each.glsl>
#include "../joints/drive.glsl"
#include "../joints/tree.glsl"
#include "resistance.glsl"
#define POSE_ACCESS readonly
#include "../joints/placement.glsl"

readonly buffer States { JointState states[]; };

readonly buffer Forces { mat4 forces[]; };
// For each link. Its joint's free rows then keep the forces that they had, for the rest of the step.
buffer HaveYielded { uint have_yielded[]; };

// Whether a joint's motor, limit or friction cannot add these `reactions` to what it gives already.
bool is_overpowered(uint link, Rows reactions) {
    JointState state = states[link];
    uint kind = joints[link].kind;
    float reaction = ROW(reactions, main_row(kind)), force = ROW(state.multipliers, main_row(kind)) + reaction;
    if (abs(state.regimes.x) == AT_UPPER) return force * state.regimes.x > 0;
    if (drives[link].mode == TARGET || drives[link].mode == VELOCITY) return abs(force) > drives[link].max_force + joints[link].friction;
    if (kind == BALL) force = length(state.multipliers[1] + reactions[1]);
    return state.regimes.y != FOLLOWING || joints[link].friction > 0 && abs(force) > joints[link].friction;
}

void each(uint index) {
    uvec2 links = articulations[index].links;
    for (uint link = links.x; link < links.y; link++) {
        uint body = joints[link].body, parent = joints[link].parent;
        Resistance own = whole_resistance(body);
        nodes[link].inertia = Spatial(own.linear, transpose(own.mixed), own.angular);
        nodes[link].received = resultant_of(arms[body], forces[body]);
        nodes[link].shift = parent == NONE ? vec3(0) : positions[body].xyz - positions[joints[parent].body].xyz;
    }
    for (uint link = links.y; link-- > links.x;) {
        Joint joint = joints[link];
        Frame frame;
        place_frame(joint, placement_of(joint.sides.x), placement_of(joint.sides.y), 0, frame);
        Motion load = nodes[link].received;
        if (is_overpowered(link, -impulses_from(frame, side_of(link), load))) have_yielded[link] = 1;
        load.angular += cross(nodes[link].shift, load.linear);
        if (joint.parent != NONE) add(nodes[joint.parent].received, load, 1);
        Rows impedances = states[link].impedances;
        [[unroll]] for (uint k = 0; k < 6; k++) if (have_yielded[link] != 0 && (joint.free_rows >> k & 1) != 0) ROW(impedances, k) = 0;
        for (uint part = 0; part < 2; part++) {
            frame.impedances[part] = mix(impedances[part] / (own_clock.step * own_clock.step), vec3(LOCKED), equal(impedances[part], vec3(LOCKED)));
        }
        frame.drives = Rows(0);
        eliminate(link, frame, joint.kind == FLOATING || states[link].is_broken != 0, Rows(0));
    }
}
