// One invocation eliminates an articulation's joints, with its links' resistances in place of their inertias. Each row
// is as locked or as free as the bodies' own step has left it.
#version 450
#include <passflow/each.glsl>
#include "../joints/tree.glsl"
#include "resistance.glsl"
#define POSE_ACCESS readonly
#include "../joints/placement.glsl"

readonly buffer States { JointState states[]; };

void each(uint index) {
    uvec2 links = articulations[index].links;
    for (uint link = links.x; link < links.y; link++) {
        uint body = joints[link].body, parent = joints[link].parent;
        Resistance own = whole_resistance(body);
        nodes[link].inertia = Spatial(own.linear, transpose(own.mixed), own.angular);
        nodes[link].shift = parent == NONE ? vec3(0) : positions[body].xyz - positions[joints[parent].body].xyz;
    }
    for (uint link = links.y; link-- > links.x;) {
        Joint joint = joints[link];
        Frame frame;
        place_frame(joint, placement_of(joint.sides.x), placement_of(joint.sides.y), 0, frame);
        Rows impedances = states[link].impedances;
        for (uint part = 0; part < 2; part++) {
            frame.impedances[part] = mix(impedances[part] / (own_clock.step * own_clock.step), vec3(LOCKED), equal(impedances[part], vec3(LOCKED)));
        }
        frame.drives = Rows(0);
        eliminate(link, frame, joint.kind == FLOATING || states[link].is_broken != 0, Rows(0));
    }
}
