// One invocation eliminates an articulation's joints, with its links' resistances in place of their inertias.
#version 450
#include <passflow/each.glsl>
#include "../joints/tree.glsl"
#include "resistance.glsl"
#include "joints.glsl"
#define POSE_ACCESS readonly
#include "../joints/placement.glsl"

readonly buffer States { JointState states[]; };

void each(uint index) {
    uvec2 links = articulations[index].links;
    for (uint link = links.x; link < links.y; link++) {
        uint body = joints[link].body;
        Resistance own = whole_resistance(body);
        nodes[link].inertia = Spatial(own.linear, transpose(own.mixed), own.angular);
        nodes[link].shift = positions[body].xyz - positions[parent_body(link)].xyz;
    }
    for (uint link = links.y; link-- > links.x;) {
        Joint joint = joints[link];
        Frame frame;
        place_frame(joint, placement_of(joint.sides.x), placement_of(joint.sides.y), 0, frame);
        bool is_loose = joint.kind == FLOATING || states[link].is_broken != 0;
        frame.drives = Rows(0), frame.impedances = unit_row(main_row(joint.kind)) * tangent_of(joint_springs[link]);
        Rows are_locked = rows_of(is_loose ? 0 : ~joint.free_rows);
        frame.impedances = matrixCompMult(frame.impedances, 1 - are_locked) + are_locked * LOCKED;
        eliminate(link, frame, is_loose, Rows(0));
    }
}
