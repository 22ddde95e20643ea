// With `ONE_GROUP`, a single workgroup takes the stages of a solve in turn, and no dispatch parts them.
#ifndef ONE_GROUP_GLSL
#define ONE_GROUP_GLSL

#ifdef ONE_GROUP
// For the buffers by which one stage speaks to the next.
#define STAGED coherent

const uint LANES = 128;

void end_stage() {
    memoryBarrierBuffer();
    barrier();
}
#else
#define STAGED
#endif

#endif
