// A mover stands in for a rigid body, or for a patch of a deformable one, while some particles take
// their substeps. It has added mass from them: see `weigh.comp`.
#ifndef MOVER_GLSL
#define MOVER_GLSL
#include <passflow/quaternion.glsl>
#include "../rigid/body.glsl"
#include "thickness.glsl"

struct Mover {
    // Its `geometry` is the number of its solid. A patch has no inverse inertia, nor a pinned one an inverse mass.
    Body body;
    Motion motion;
    // Its own mass, and that of the particles that touch it.
    float mass;
    float crowd;
    // The time since it was read from its solver.
    float elapsed;
    // Whether particles touch it and it stands in their way, so that the pressures on its two sides can differ.
    uint is_barrier;
};

// `arm` is in its mover's axes, and `stray` is its velocity less its mover's.
struct MoverVertex { vec3 arm; uint mover; vec3 stray; };

struct MoverSolid { uint thickness; uint material; uint is_closed; };

bool turns(Mover mover) {
    return mover.body.diagonal.x > 0;
}

Mover advanced(Mover mover, float time) {
    mover.body.position += time * mover.motion.linear;
    mover.body.rotation = turned(mover.body.rotation, time * mover.motion.angular);
    mover.elapsed += time;
    return mover;
}

#endif
