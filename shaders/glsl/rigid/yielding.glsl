// How a body yields to an impulse. With `JOINTS` that takes a whole matrix, which is the articulation's for a link.
#ifndef YIELDING_GLSL
#define YIELDING_GLSL
#include "body.glsl"

#ifdef JOINTS
#include "joints/node.glsl"

#define Yielding Spatial

Spatial link_mobility(uint link);

Spatial yielding_of(Body body) {
    if (body.link != 0) return link_mobility(link_of(body));
    return spatial_mobility_of(body);
}

Motion response_to(Spatial mobility, Motion impulse) {
    return times(mobility, impulse);
}

mat3 mobility_at(Spatial mobility, vec3 arm) {
    return mobility_about(mobility, arm).linear;
}

mat3 turning_of(Spatial mobility) {
    return mobility.angular;
}
#else
#define Yielding Mobility

Mobility yielding_of(Body body) {
    return mobility_of(body);
}

mat3 turning_of(Mobility mobility) {
    return mobility.inverse_inertia;
}
#endif

#endif
