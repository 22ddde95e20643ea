// One invocation finds what a mover owes each particle of its crowd: the momentum that the mass which
// it borrowed has taken up.
#version 450
#include <passflow/each.glsl>
#include "account.glsl"
#include "crowd.glsl"

readonly buffer Crowds { uvec2 crowds[]; };
readonly buffer Movers { Mover movers[]; };
buffer Accounts { Account accounts[]; };
// In m/s.
writeonly buffer Refunds { vec4 refunds[]; };
layout(push_constant) uniform Constants { float particle_mass; };

void each(uint i) {
    Mover mover = movers[i];
    Account last = accounts[i];
    vec3 debt = last.received.linear - last.passed.linear + lent_to(mover, last) * (mover.motion.linear - last.start.linear);
    float crowd = (crowds[i].x + crowds[i].y) * (particle_mass / CROWD_STEPS);
    refunds[i] = vec4(debt * last.unpaid / max(max(crowd, last.borrowed), 1e-30), 0), accounts[i].unpaid = 0;
}
