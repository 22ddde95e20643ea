// Nesterov's extrapolation between two iterations, for the islands that ask for more. `NESTEROV` is the
// iterations in a round. Include `relax.glsl` and `lists.glsl`, and declare `motions`, first.
#ifdef NESTEROV
#include "restart.glsl"
#include "rounds.glsl"

// A manifold's impulses and its torque.
struct Impulses { vec4 points[4]; };

readonly buffer Restarts { Restart restarts[]; };
// As they were before the last extrapolation.
buffer LastMotions { Motion last_motions[]; };
buffer LastImpulses { Impulses last_impulses[]; };

// With more, a stack rings for longer than the iterations save.
const float MOST_MOMENTUM = 0.98;

bool is_solved(uint body) {
    return rounds[roots[body]] <= done;
}

void extrapolate_manifold(uint index, float momentum) {
    Impulses last = last_impulses[index], now;
    vec3 torque = manifolds[index].torque;
    for (uint i = 0; i < 4; i++) now.points[i] = vec4(manifolds[index].points[i].impulse, vec4(torque, 0)[i]);
    last_impulses[index] = now;
    if (momentum == 0) return;
    for (uint i = 0; i < 4; i++) now.points[i] += momentum * (now.points[i] - last.points[i]);
    for (uint i = 0; i < 4; i++) manifolds[index].points[i].impulse = now.points[i].xyz;
    manifolds[index].torque = vec3(now.points[0].w, now.points[1].w, now.points[2].w);
}

// The motions are linear in the impulses, so both go on alike. A body takes the manifolds whose first it is.
void extrapolate(uint body, uint iteration) {
    if (is_solved(body) || bodies[body].link != 0) return;
    Restart restart = restarts[roots[body]];
    float count = (is_due(restart, uint(done)) ? 0 : NESTEROV * (done - restart.round)) + iteration, momentum = min(count / (count + 3), MOST_MOMENTUM);
    Motion motion = motions[body], last = last_motions[body];
    last_motions[body] = motion;
    if (momentum > 0) {
        motions[body] = Motion(mix(motion.linear, last.linear, -momentum), mix(motion.angular, last.angular, -momentum));
    }
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        if (entries[at].partner > body) extrapolate_manifold(entries[at].manifold, momentum);
    }
}
#else
bool is_solved(uint) {
    return false;
}

void extrapolate(uint, uint) {}
#endif
