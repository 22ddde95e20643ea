// One invocation sets out a joint and its link for a substep.
#version 450
#include <passflow/each.glsl>
#include "../../stepping/clock.glsl"
#include "../geometry.glsl"
#include "../tumbling.glsl"
#include "drive.glsl"
#include "frame.glsl"
#include "node.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Spins { vec4 spins[]; };
// The motions that gravity and loads alone would give.
readonly buffer Applied { Motion applied[]; };
readonly buffer States { JointState states[]; };
// The states as the substep leaves them.
writeonly buffer Trials { JointState trials[]; };
writeonly buffer Frames { Frame frames[]; };
buffer Nodes { Node nodes[]; };
// For each body, whether a motor or a collider may set it moving.
buffer AreDriven { uint are_driven[]; };

// A closure's impulses are regularised towards this share of the last substep's, so that redundant ones fade.
const float PERSISTENCE = 0.9;

Placement placement_of(uint body) {
    return body == NONE ? ORIGIN : Placement(bodies[body].position, bodies[body].rotation);
}

Motion last_motion(uint body) {
    if (body == NONE) return STILL;
    if (body < velocities.length()) return Motion(velocities[body].xyz, spins[body].xyz);
    return applied[body];
}

// Forces act for this `share` of the substep.
void start_link(uint link, float share) {
    uint index = joints[link].body, parent = joints[link].parent;
    Body body = bodies[index];
    Motion last = last_motion(index), base = applied[index];
    if (share != 1) base = Motion(mix(last.linear, base.linear, share), mix(last.angular, base.angular, share));
    vec3 rates;
    Geometry geometry = geometries[body.geometry];
    nodes[link].principal = quaternion_to_matrix(body.rotation) * principal_axes(inertia_of(geometry, mat3(1)), geometry.mass, clock.step, rates);
    nodes[link].turn_rates = rates, nodes[link].mass = geometry.mass;
    nodes[link].base = base, nodes[link].guess = last, nodes[link].last_spin = last.angular;
    nodes[link].shift = parent == NONE ? vec3(0) : body.position - bodies[joints[parent].body].position;
}

void each(uint index) {
    Joint joint = joints[index];
    JointState state = trials[index] = states[index];
    if (index < nodes.length()) start_link(index, kick_of(state, clock.step) / clock.step);
    Frame frame;
    frame.curvatures = frame.impedances = frame.drives = Rows(0);
    frame.impulses = state.multipliers * clock.step, frame.priors = PERSISTENCE * frame.impulses;
    // A mimic has the rows of other joints.
    uvec2 sides = joint.kind == MIMIC ? uvec2(NONE) : joint.sides;
    place_frame(joint, placement_of(sides.x), placement_of(sides.y), state.position, frame);
    Motion first = last_motion(sides.x);
    frame.last_rates = rates_of(frame, first, last_motion(sides.y));
    frames[index] = frame;

    Drive drive = drives[index];
    bool is_driven = bits_of(drive) != state.drive || drive.from != drive.to || drive.mode == VELOCITY && drive.to != 0;
    if (sides.y != NONE && (is_driven || sides.x >= velocities.length() && first != STILL)) atomicOr(are_driven[sides.y], 1);
}
