// One invocation asks for another round of iterations for its manifold's island, if a point's velocity is wrong.
#version 450
#define ASKS
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "manifold.glsl"
#include "restart.glsl"
#include "rounds.glsl"
#include "structure.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Motions { Motion motions[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Structures { Structure structures[]; };
buffer Restarts { Restart restarts[]; };
layout(push_constant) uniform Constants { uint is_after_round; uint is_correction; };

// A blow dies down within about a round for every so many layers. A crash gets no more, since no iteration converges there.
const float LAYERS_OF_ROUND = 2.5;
// Any other island may take this many over its number of bodies. A large one goes on in the next step, and the shock holds it until then.
const float BUDGET = 25000;
// As shares of what gravity adds in a step: a point's error that starts the rounds, and the sum over the layers that ends them.
// An arch would creep by any error, so the second starts them too.
const float FIRST_ERROR = 0.05, LAST_ERROR = 0.02;
// Besides that: a share of the point's own speed, which is more in a crash, and in a correction a share of a thickness.
const float OF_SPEED = 2e-4, OF_SPEED_IN_CRASH = 0.01, OF_THICKNESS = 3e-4;
// The thousandths of masonry's weight that its supports need not feel.
const uint UNFELT = 5;

void each(uint index) {
    uint body = manifolds[index].body, other = manifolds[index].other, root = roots[body], round = uint(done) + is_after_round;
    Structure structure = structures[root];
    structure.depth += structure.spanning;
    // Balls that land on each other are a crash too, though they press at no slant yet.
    bool is_crash = structure.wedges + is_correction > 0 || manifolds[index].count == 1 && other < roots.length();
    float most = max(structure.depth / LAYERS_OF_ROUND, is_crash ? 0 : BUDGET / structure.bodies);
    if (structure.has_braces == 0 || is_heap(structure) || round + 1 > most) return;
    if (bodies[body].link + bodies[other].link != 0) return;
    vec3 normal = manifolds[index].normal, between = bodies[body].position - bodies[other].position;
    float allowed = (round == 0 && structure.spanning == 0 ? FIRST_ERROR : LAST_ERROR / structure.depth) * length(clock.gravity) * clock.step;
    allowed += is_correction * OF_THICKNESS * manifolds[index].thickness / clock.step;
    bool is_unsolved = round + is_correction == 0 && is_masonry(structure) && abs(structure.unfelt) > UNFELT * structure.bodies;
    float largest = 0;
    for (uint i = 0; i < manifolds[index].count; i++) {
        Point point = manifolds[index].points[i];
        vec3 lack = point.target * normal - relative_velocity(motions[body], motions[other], point.arm, between);
        float error = dot(lack, normal);
        // Under a preload even a point with a gap has friction.
        if (point.impulse != vec3(0) && manifolds[index].preload == 0) error = is_stuck(point.impulse, normal, manifolds[index].friction) ? length(lack) : abs(error);
        largest = max(largest, error);
        is_unsolved = is_unsolved || error > allowed + (is_crash ? OF_SPEED_IN_CRASH : OF_SPEED) * length(velocity_at(motions[body], point.arm));
    }
    if (!is_unsolved) return;
    ask_for_round(root, round);
    atomicMax(restarts[root].errors[round % 3], error_before(round, largest));
    if (round > 0 && is_due(restarts[root], round - 1)) atomicMax(restarts[root].round, round - 1);
}
