// Where an invocation stands in its pass. A long pass is folded into several rows of workgroups,
// so use these in place of gl_GlobalInvocationID and gl_WorkGroupID.
#ifndef PASSFLOW_INDEX_GLSL
#define PASSFLOW_INDEX_GLSL

// The graph binds this block itself.
layout(std140) uniform PassflowDispatch {
    uvec3 groups;
    uint count;
    uint group_size;
} passflow_dispatch;

// The number of invocations that the pass asked for. A few more may run.
uint pass_count() {
    return passflow_dispatch.count;
}

// This workgroup's number.
uint pass_group() {
    uvec3 id = gl_WorkGroupID;
    return id.x + gl_NumWorkGroups.x * (id.y + gl_NumWorkGroups.y * id.z);
}

// Whether this whole workgroup lies past the end of the pass.
bool pass_group_is_surplus() {
    return pass_group() * passflow_dispatch.group_size >= pass_count();
}

// This invocation's number. Compare it with pass_count().
uint pass_index() {
    return pass_group() * passflow_dispatch.group_size + gl_LocalInvocationIndex;
}

// The same if the workgroup is one row, without the divisions that lavapipe needs for the others.
uint passflow_row_index() {
    return pass_group() * passflow_dispatch.group_size + gl_LocalInvocationID.x;
}

#endif
