// With `ONE_GROUP`, a single workgroup takes the stages of a solve in turn, and no dispatch parts them.
// Copies are dealt out to several *partitions*, each with a workgroup and an equal stretch of every list.
#ifndef ONE_GROUP_GLSL
#define ONE_GROUP_GLSL

#ifdef ONE_GROUP
// For the buffers by which one stage speaks to the next.
#define STAGED coherent

#ifdef PASSFLOW_WIDE
const uint LANES = 256;
#else
const uint LANES = 128;
#endif

void end_stage() {
    groupMemoryBarrier();
    barrier();
}
#else
#define STAGED
#endif

#endif
