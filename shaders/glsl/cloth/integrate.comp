// One invocation moves a vertex as its own inertia and the air allow, with nothing else to hold
// it. Its inverse mass goes in `w`.
#version 450
#include <passflow/each.glsl>
#include "../linear/block.glsl"
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Loads { vec4 loads[]; };
// Those that are out of balance if it moves by `start`.
readonly buffer Forces { vec4 forces[]; };
#ifdef START
readonly buffer Start { vec4 start[]; };
#endif
#ifdef AIR
readonly buffer Springs { float springs[]; };
#endif
writeonly buffer Displacement { vec4 displacement[]; };

void each(uint vertex) {
    float mobility = pivot_inverse(loads[vertex].w);
    vec3 moved = forces[vertex].xyz * mobility;
#ifdef AIR
    moved = pseudo_inverse(mat3(1) + LOAD_BLOCK(springs, vertex) * mobility) * moved;
#endif
#ifdef START
    moved += start[vertex].xyz;
#endif
    displacement[vertex] = vec4(moved, mobility / (clock.step * clock.step));
}
