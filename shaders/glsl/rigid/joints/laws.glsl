// The springs, friction, motors and limits of a joint's rows. Declare `clock` and `trials` first.
//
// A row's impulse never rises with its rate, and is linear in pieces. Its regime says which piece is in force, as
// in an active-set method.
#include "drive.glsl"
#include "frame.glsl"

// The weight of the new rate in a damper. Above a half, a stiff one does not ring.
const float DAMPER_WEIGHT = 0.6;
// Friction that holds is a damper which gives its force at this rate. A ball's that slides gives it at the last rate found.
const float CREEP = 1e-5;
const float LIMIT_FRICTION = 0.2;
// A rigid motor closes an error in about this time, in s.
const float RESPONSE = 1.0 / 30;
const float RIGID = 1e20;

// What a motor and two limits ask of a row.
struct Demand {
    // The motor's impulse is `push`, plus `impedance` times what the row lacks of this `rate`, up to `most` either way.
    float rate;
    float impedance;
    float most;
    float push;
    // The rates that end at the limits.
    vec2 bounds;
};

// `kick` is the time that forces act for. Only the main row has the motor.
Demand demand_on(uint index, bool is_main, float position, float kick) {
    float h = clock.step;
    vec2 bounds = ((is_main ? joints[index].limits : joints[index].twist_limits) - position) / h;
    Demand demand = Demand(0, 0, 0, 0, vec2(min(bounds.x, 0), max(bounds.y, 0)));
    Drive drive = drives[index];
    if (!is_main || drive.mode == OFF || drive.max_force == 0) return demand;
    float value = mix(drive.from, drive.to, clock.start), change = (drive.to - drive.from) * (clock.end - clock.start);
    if (drive.mode == FORCE) {
        demand.push = clamp(value, -drive.max_force, drive.max_force) * kick;
        return demand;
    }
    vec2 gains = joints[index].gains * vec2(drive.mode == TARGET, 1);
    bool is_rigid = gains == vec2(0);
    float closing = is_rigid ? 1 / max(RESPONSE, h) : gains.x / (gains.y + h * gains.x);
    float rate = drive.mode == TARGET ? change / h + (value - position) * closing : value + change / 2;
    demand.rate = is_rigid ? clamp(clamp(rate, -joints[index].max_speed, joints[index].max_speed), demand.bounds.x, demand.bounds.y) : rate;
    demand.impedance = is_rigid ? RIGID : (gains.y + h * gains.x) * kick, demand.most = drive.max_force * kick;
    return demand;
}

// Adds it to a row's impedance and drive, as `law`.
vec2 with_demand(vec2 law, Demand demand, int regime) {
    if (abs(regime) == AT_UPPER) return vec2(LOCKED, regime < 0 ? demand.bounds.x : demand.bounds.y);
    if (regime != FOLLOWING) return law + vec2(0, demand.push - regime * demand.most);
    return demand.impedance == RIGID ? vec2(LOCKED, demand.rate) : law + vec2(demand.impedance, demand.push + demand.impedance * demand.rate);
}

// The regime that suits a row's `rate`, and the `impulse` that its motor and limits have had to give. One that
// holds the row more firmly cannot throw it, so that is always allowed.
int next_regime(Demand demand, int regime, float rate, float impulse, bool may_release) {
    bool is_at_limit = abs(regime) == AT_UPPER;
    if (is_at_limit) rate = regime < 0 ? demand.bounds.x : demand.bounds.y;
    float wanted = (demand.rate - rate) * demand.impedance;
    if (is_at_limit) {
        bool pulls = regime * (impulse - demand.push - clamp(wanted, -demand.most, demand.most)) > 0;
        return !pulls || !may_release ? regime : abs(wanted) <= demand.most ? FOLLOWING : wanted > 0 ? PUSHING : PULLING;
    }
    if (regime == FOLLOWING && demand.most > 0 && abs(impulse) > demand.most && may_release) return impulse > 0 ? PUSHING : PULLING;
    if (regime != FOLLOWING && -regime * wanted <= demand.most) return FOLLOWING;
    if (regime == FOLLOWING && demand.impedance == RIGID) return regime;
    return rate < demand.bounds.x ? AT_LOWER : rate > demand.bounds.y ? AT_UPPER : regime;
}

// The rows that springs and friction act on.
Rows sprung_rows(uint kind) {
    return kind == BALL ? Rows(vec3(0), vec3(1)) : unit_row(main_row(kind));
}

float sliding_speed(uint kind, Rows rates) {
    return kind == BALL ? max(length(rates[1]), CREEP) : CREEP;
}

// The way that a row with friction slides, or 0, after a round in which it slid that `way` and had this `rate`.
int next_way(int way, float rate, bool may_release) {
    if (way != 0) return way * rate > 0 ? way : 0;
    return abs(rate) > CREEP && may_release ? int(sign(rate)) : 0;
}

// A ball that leans on its limits rubs on them.
float friction_of(uint index) {
    vec2 pressures = trials[index].multipliers[1].xy * vec2(notEqual(trials[index].regimes, ivec2(FOLLOWING)));
    return joints[index].friction + (joints[index].kind == BALL ? LIMIT_FRICTION * length(pressures) : 0);
}

// Sets the impedances and drives of all but the motor and the limits, with friction that suits this `speed`.
void set_passive_laws(uint index, float speed, float kick, inout Frame frame) {
    Rows rows = sprung_rows(joints[index].kind), strain = frame.positions - rows * joints[index].rest;
    float spring = joints[index].stiffness * kick, damper = joints[index].damping * kick, h = clock.step;
    float friction = friction_of(index) * kick, way = joints[index].kind == BALL ? 0 : trials[index].regimes.y;
    frame.impedances = rows * (SPRING_WEIGHT * h * spring + DAMPER_WEIGHT * damper + (way == 0 ? friction / speed : 0));
    frame.drives = matrixCompMult(rows, frame.last_rates * (SPRING_WEIGHT * h * spring - (1 - DAMPER_WEIGHT) * damper) - strain * spring) - rows * (way * friction);
}
