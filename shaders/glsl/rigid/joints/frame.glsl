// A joint's rows through one substep.
#ifndef FRAME_GLSL
#define FRAME_GLSL
#include "joint.glsl"

// An impedance that stands for a row which keeps to a rate.
const float LOCKED = -1;

struct Frame {
    // The rows' directions, in the world.
    mat3 linear;
    mat3 angular;
    // From each side's centre to the second anchor, and from the first anchor to that.
    vec3 arms[2];
    vec3 gap;
    // The rows' coordinates when the substep starts, and the rates that they had before it.
    Rows positions;
    Rows last_rates;
    // What the turning of the sides adds to the rows' mean rates.
    Rows curvatures;
    // A row's impulse is its drive less its impedance times its rate. A locked row's drive is that rate.
    Rows impedances;
    Rows drives;
    // Of a joint that closes a loop: the rows' impulses, and those that it is regularised towards.
    Rows impulses;
    Rows priors;
};

struct Placement { vec3 centre; vec4 rotation; };

const Placement ORIGIN = Placement(vec3(0), vec4(0, 0, 0, 1));

// A rotation as its axis times its angle.
vec3 rotation_vector(vec4 q) {
    float sine = length(q.xyz), cosine = abs(q.w), ratio = sine * sine / max(cosine * cosine, 1e-30);
    // By series where atan, whose error is absolute, would lose a small angle.
    float scale = sine < 0.1 ? (1 - ratio / 3 + ratio * ratio / 5) / cosine : atan(sine, cosine) / sine;
    return q.xyz * (q.w < 0 ? -2 * scale : 2 * scale);
}

// Axes whose first is along `x`, and whose second is as near to `y` as it can be.
mat3 axes_along(vec3 x, vec3 y) {
    vec3 z = cross(x, y);
    z = normalize(dot(z, z) > 1e-6 ? z : cross(x, abs(x.x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    return mat3(x, cross(z, x), z);
}

// Sets a frame's directions, arms and positions. A hinge has turned by the whole turns that it had at `last_position`.
void place_frame(Joint joint, Placement first, Placement second, float last_position, inout Frame frame) {
    vec3 first_arm = quaternion_rotate(first.rotation, joint.anchors[0].xyz);
    frame.arms[1] = quaternion_rotate(second.rotation, joint.anchors[1].xyz);
    frame.arms[0] = second.centre - first.centre + frame.arms[1];
    frame.gap = frame.arms[0] - first_arm;
    vec4 own = quaternion_product(first.rotation, joint.rotations[0]);
    vec4 relative = quaternion_product(quaternion_inverse(own), quaternion_product(second.rotation, joint.rotations[1]));
    mat3 axes = frame.linear = frame.angular = quaternion_to_matrix(own);

    // It is a twist about x, and then a swing.
    vec4 twist = normalize(vec4(relative.x, 0, 0, relative.w + 1e-15));
    vec3 swing = rotation_vector(quaternion_product(relative, quaternion_inverse(twist)));
    frame.positions = Rows(frame.gap * axes, vec3(rotation_vector(twist).x, swing.yz));
    if (joint.kind == PRISMATIC) frame.positions[0].x += joint.start;
    if (joint.kind == REVOLUTE) {
        const float TURN = 6.2831853;
        float angle = frame.positions[1].x + joint.start;
        frame.positions[1].x = angle + TURN * round((last_position - angle) / TURN);
    }
    if (joint.kind == BALL) {
        float angle = length(swing);
        vec3 halfway = axes * quaternion_rotate(turned(vec4(0, 0, 0, 1), swing / 2), vec3(1, 0, 0));
        frame.angular = axes_along(angle > 1e-6 ? normalize(axes * swing) : axes[1], halfway);
        frame.positions[1] = vec3(angle, frame.positions[1].x, 0);
    }
    if (joint.kind == DISTANCE) {
        float span = length(frame.gap);
        frame.linear = axes_along(span > 1e-9 ? frame.gap / span : axes[0], axes[1]);
        frame.positions = Rows(span, 0, 0, 0, 0, 0);
    }
}

// The rows' rates, if one `side` had this `motion` and the other none.
Rows rates_from(Frame frame, uint side, Motion motion) {
    vec3 arm = side == 0 ? frame.arms[0] : frame.arms[1];
    return Rows(velocity_at(motion, arm) * frame.linear, motion.angular * frame.angular) * (side == 0 ? -1.0 : 1.0);
}

Rows rates_of(Frame frame, Motion first, Motion second) {
    return rates_from(frame, 0, first) + rates_from(frame, 1, second);
}

// What the rows' `impulses` do to one `side`.
Motion impulse_from(Frame frame, uint side, Rows impulses) {
    Rows own = impulses * (side == 0 ? -1.0 : 1.0);
    vec3 force = frame.linear * own[0], arm = side == 0 ? frame.arms[0] : frame.arms[1];
    return Motion(force, frame.angular * own[1] + cross(arm, force));
}

// The inverse of that.
Rows impulses_from(Frame frame, uint side, Motion impulse) {
    vec3 moment = impulse.angular - cross(side == 0 ? frame.arms[0] : frame.arms[1], impulse.linear);
    return Rows(impulse.linear * frame.linear, moment * frame.angular) * (side == 0 ? -1.0 : 1.0);
}

// The motion of one `side` that gives the rows these `rates`.
Motion motion_from(Frame frame, uint side, Rows rates) {
    Rows own = rates * (side == 0 ? -1.0 : 1.0);
    vec3 spin = frame.angular * own[1], arm = side == 0 ? frame.arms[0] : frame.arms[1];
    return Motion(frame.linear * own[0] - cross(spin, arm), spin);
}

// How far the rows move, if the sides shift and turn so. No term is the small difference of two large ones.
Rows travel_of(Frame frame, uint kind, vec3 shift, vec4 first_turn, vec4 second_turn) {
    shift += quaternion_displacement(second_turn, frame.arms[1]) - quaternion_displacement(first_turn, frame.arms[0] - frame.gap);
    vec4 back = quaternion_inverse(first_turn);
    vec3 along = (shift + quaternion_displacement(back, frame.gap + shift)) * frame.linear;
    if (kind == DISTANCE) along.x = dot(2 * frame.gap + shift, shift) / max(length(frame.gap) + length(frame.gap + shift), 1e-30);
    return Rows(along, rotation_vector(quaternion_product(back, second_turn)) * frame.angular);
}

#endif
