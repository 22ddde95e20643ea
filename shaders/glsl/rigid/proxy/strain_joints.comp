// One invocation finds the spring of a link's joint, at the current displacement.
#version 450
#include <passflow/each.glsl>
#include "../joints/drive.glsl"
#include "corners.glsl"
#define SPRING_ACCESS
#include "joints.glsl"
#define POSE_ACCESS readonly
#include "../joints/placement.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer States { JointState states[]; };
readonly buffer Displacement { mat4 displacement[]; };
// As in `corrector.glsl` and `correct.comp`.
readonly buffer Gains { mat4 gains[]; };
readonly buffer Shifts { mat4 shifts[]; };
readonly buffer Carried { Motion carried[]; };
// As in `props.glsl`.
uniform Burden { float mass; } burden;

const float UNLIMITED = 1e30;

// What holds the main row still can give forces in this range.
vec2 holding_range(uint link) {
    int regime = states[link].regimes.x;
    bool has_motor = drives[link].mode == TARGET || drives[link].mode == VELOCITY;
    vec2 range = vec2(-1, 1) * (joints[link].friction + (has_motor ? drives[link].max_force : 0));
    return vec2(regime == AT_UPPER ? -UNLIMITED : range.x, regime == AT_LOWER ? UNLIMITED : range.y);
}

// Leapfrog takes a spring's force where a step starts. That is too early for a deformable body that rides on it, and
// would feed its bouncing. So under one it is taken where the step ends.
bool is_laden(uvec2 links) {
    bool is = false;
    for (uint link = links.x; link < links.y && !is; link++) is = carried[joints[link].body] != STILL;
    return is;
}

void each(uint link) {
    Joint joint = joints[link];
    JointState state = states[link];
    Frame frame;
    place_frame(joint, placement_of(joint.sides.x), placement_of(joint.sides.y), 0, frame);
    Rows row = unit_row(main_row(joint.kind));
    uint side = side_of(link);
    JointSpring spring = JointSpring(Motion[2](STILL, impulse_from(frame, side, row)), vec2(-UNLIMITED, UNLIMITED), 0, 0);
    if (joint.parent != NONE) spring.levers[0] = impulse_from(frame, 1 - side, row);

    Articulation own = articulations[joint.articulation];
    float squared_size = main_row(joint.kind) == 0 ? 1 : own.least_mobility.x / own.least_mobility.y;
    float firmest = min(burden.mass + own.mass, 1e4 * own.mass) * squared_size * 4 / (clock.step * clock.step);
    float impedance = dot_of(state.impedances, row), late = 0;
    if (impedance > 0 && joint.stiffness > 0 && is_laden(own.links)) late = min(joint.stiffness, firmest);
    float stiffness = impedance / (own_clock.step * own_clock.step) + late;
    bool is_free = (joint.free_rows >> main_row(joint.kind) & 1) != 0 && state.is_broken == 0;
    spring.stiffness = !is_free ? 0 : impedance == LOCKED ? firmest : min(stiffness, firmest);
    vec2 range = holding_range(link) - dot_of(state.multipliers, row);
    if (impedance == LOCKED || joint.stiffness + joint.damping == 0) spring.range = vec2(min(range.x, 0), max(range.y, 0));
    joint_springs[link] = spring;
    // Where an impact has cut the step into shorter ones, the earlier of those have strained it too.
    bool has_moved = gains[joint.body] != mat4(0);
    float travel = TRAVEL(link, displacement) + (has_moved ? TRAVEL(link, shifts) : 0);
    // Nor has the body yet gone all the way of its own step.
    float ahead = (own_clock.end - clock.end) / (own_clock.end - own_clock.start), way = state.velocity * own_clock.step;
    float sprung = impedance > 0 ? min(SPRING_WEIGHT * joint.stiffness + late, firmest) : 0;
    joint_springs[link].trial = -spring.stiffness * travel + (sprung * ahead - late) * way;
}
