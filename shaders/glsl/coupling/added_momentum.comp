// One invocation finds what each particle of a mover's crowd gets back: the momentum that its added mass
// has taken up.
#version 450
#include <passflow/each.glsl>
#include "account.glsl"
#include "crowd.glsl"

readonly buffer Crowds { Crowd crowds[]; };
readonly buffer Movers { Mover movers[]; };
buffer Accounts { Account accounts[]; };
// In m/s.
writeonly buffer Corrections { vec4 corrections[]; };
layout(push_constant) uniform Constants { float particle_mass; };

void each(uint i) {
    Mover mover = movers[i];
    Account last = accounts[i];
    vec3 momentum = last.received.linear - last.passed.linear - last.merging + solver_added_mass(mover, last) * (mover.motion.linear - last.start.linear);
    float crowd = crowds[i].near * (particle_mass / CROWD_STEPS);
    corrections[i] = vec4(momentum * last.is_pending / max(max(crowd, last.added_mass), 1e-30), 0), accounts[i].is_pending = 0;
}
