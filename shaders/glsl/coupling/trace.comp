// One invocation finds a vertex's path through a substep: from where the particles last met it, to
// where its mover is heading. So they are also swept along by what its own solver did differently.
#version 450
#include <passflow/each.glsl>
#include "mover.glsl"

readonly buffer Step { float step; };
readonly buffer Movers { Mover movers[]; };
readonly buffer Vertices { MoverVertex vertices[]; };
buffer Places { vec4 places[]; };
writeonly buffer Paths { vec4 paths[]; };
// One that is further than this from its place has been put elsewhere, and has not moved there.
layout(push_constant) uniform Constants { float longest_jump; };

vec3 place_of(MoverVertex vertex, Mover mover) {
    return mover.body.position + quaternion_rotate(mover.body.rotation, vertex.arm) + vertex.stray * mover.elapsed;
}

void each(uint i) {
    MoverVertex vertex = vertices[i];
    Mover mover = movers[vertex.mover];
    vec3 now = place_of(vertex, mover);
    if (distance(now, places[i].xyz) > longest_jump) places[i].xyz = now;
    paths[i] = vec4(place_of(vertex, advanced(mover, step)) - places[i].xyz, 0);
}
