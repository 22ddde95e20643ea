// One workgroup solves a patch's rows, with the rest held.
//
// With `GUESS` it starts from `x`, and else from zero. With `RESTRICT`, its right-hand side is the
// residual of the finer level, whose matrix and `x` it is given. With `PROLONG`, it adds its
// result to that level.
#version 450
#include <passflow/index.glsl>
#include "../ops/unroll.glsl"
#include "rows.glsl"
#define FACTOR_ACCESS readonly
#include "factors.glsl"

// The invocations that share a row.
#if defined(PASSFLOW_WIDE) && (defined(RESTRICT) || defined(PROLONG)) && PATCH_ROWS <= 32
const uint SPLIT = 8;
#elif defined(PASSFLOW_WIDE)
const uint SPLIT = 4;
#else
const uint SPLIT = 1;
#endif
const uint GROUP_SIZE = PATCH_ROWS * SPLIT, NODE_LANES = NODE_ROWS * SPLIT;
layout(local_size_x = GROUP_SIZE) in;

readonly buffer TopEigenvalue { float top_eigenvalue; };
readonly buffer Rhs { Value rhs[]; };
// A damping of zero stands for an undamped solve. Any other is divided by the eigenvalue.
layout(push_constant) uniform Constants { float damping; };

#if defined(RESTRICT) && defined(PROLONG)
buffer X { Value x[]; };
#define fine x
#elif defined(PROLONG)
readonly buffer X { Value x[]; };
buffer Fine { Value fine[]; };
#else
#if defined(RESTRICT) || defined(GUESS)
readonly buffer X { Value x[]; };
#endif
#ifdef RESTRICT
writeonly buffer Restricted { Value restricted[]; };
#endif
writeonly buffer Next { Value next[]; };
#endif
#if defined(RESTRICT) || defined(GUESS)
#include "product.glsl"
#endif

shared Value values[PATCH_ROWS], halfway[PATCH_ROWS];
shared Value parts[GROUP_SIZE * NODE_ROWS];

// The place of the patch's first row, and the number of its rows.
uint first, count;

// The sum of the parts that a row's invocations have, in the first of those.
Value join(Value part) {
    if (SPLIT == 1) return part;
    uint lane = gl_LocalInvocationID.x;
    parts[lane] = part;
    barrier();
    if (lane < PATCH_ROWS) {
        for (uint other = 1; other < SPLIT; other++) part += parts[lane + other * PATCH_ROWS];
    }
    return part;
}

#if defined(RESTRICT) || defined(PROLONG)
#include "cluster.glsl"

// This invocation's first child and the end of them all. It takes one in every `NODE_LANES`.
uvec2 own_children() {
    uint lane = gl_LocalInvocationID.x, row = lane / NODE_LANES * NODE_ROWS;
    if (row >= count) return uvec2(0);
    uint node = rows[first + row].index / NODE_ROWS;
    return uvec2(starts[node] + lane % NODE_LANES, starts[node + 1]);
}
#endif

#ifdef RESTRICT
// That of a row, in the first of its invocations.
Value residual_of(Row, uint) {
    uint lane = gl_LocalInvocationID.x;
    Value sums[NODE_ROWS], sum = Value(0);
    for (uint axis = 0; axis < NODE_ROWS; axis++) sums[axis] = Value(0);
    for (uvec2 at = own_children(); at.x < at.y; at.x += NODE_LANES) {
        Row child = children[at.x];
        Value residual = rhs[child.index] - product(child.first, child.end, SLICE, Value(0));
        vec4 weight = weights[child.index];
        for (uint axis = 0; axis < NODE_ROWS; axis++) sums[axis] += weight[axis] * residual;
    }
    for (uint axis = 0; axis < NODE_ROWS; axis++) parts[axis * GROUP_SIZE + lane] = sums[axis];
    barrier();
    uint start = lane % NODE_ROWS * GROUP_SIZE + lane / NODE_ROWS * NODE_LANES;
    if (lane < PATCH_ROWS) {
        for (uint other = 0; other < NODE_LANES; other++) sum += parts[start + other];
    }
    return sum;
}
#elif defined(GUESS)
Value residual_of(Row row, uint part) {
    return rhs[row.index] - join(product(row.first + part * SLICE, row.end, SPLIT * SLICE, Value(0)));
}
#else
Value residual_of(Row row, uint) {
    return rhs[row.index];
}
#endif

#ifdef PROLONG
void prolong() {
    Value node[NODE_ROWS];
    for (uint axis = 0; axis < NODE_ROWS; axis++) node[axis] = values[gl_LocalInvocationID.x / NODE_LANES * NODE_ROWS + axis];
    for (uvec2 at = own_children(); at.x < at.y; at.x += NODE_LANES) {
        uint child = children[at.x].index;
        vec4 weight = weights[child];
        Value sum = Value(0);
        for (uint axis = 0; axis < NODE_ROWS; axis++) sum += weight[axis] * node[axis];
        fine[child] += sum;
    }
}
#endif

// Neighbours on a GPU read along a diagonal, where the blocks lie side by side. A CPU gains more if they
// read the same value.
Value solve(uint own, uint part, Value residual) {
    bool is_owner = part == 0 && own < count;
    if (is_owner) values[own] = residual;
    barrier();
    Value sum = Value(0);
    UNROLLED(step, part, own < count ? own : 0, SPLIT, {
        uint column = SPLIT > 1 ? own - 1 - step : step;
        sum += mask * times(LOAD_FACTOR(factor_index(own, column)), values[column]);
    })
    Value scaled = times(LOAD_BLOCK(pivots, first + own), residual + join(sum));
    if (is_owner) halfway[own] = scaled;
    barrier();
    sum = Value(0);
    UNROLLED(below, own + 1 + part, count, SPLIT, {
        uint row = SPLIT > 1 ? below : count + own - below;
        sum += mask * times(transposed(LOAD_FACTOR(factor_index(row, own))), halfway[row]);
    })
    return scaled + join(sum);
}

void main() {
    if (pass_group_is_surplus()) return;
    first = pass_group() * PATCH_ROWS, count = min(rows.length() - first, PATCH_ROWS);
    uint own = gl_LocalInvocationID.x % PATCH_ROWS, part = gl_LocalInvocationID.x / PATCH_ROWS;
    Row row = rows[first + min(own, count - 1)];
    bool is_owner = part == 0 && own < count;

    Value residual = residual_of(row, part);
    Value value = solve(own, part, residual) * (damping == 0 ? 1 : damping / top_eigenvalue);
#ifdef GUESS
    value += x[row.index];
#endif

#ifdef PROLONG
    if (is_owner) values[own] = value;
    barrier();
    prolong();
#else
    if (is_owner) next[row.index] = value;
#ifdef RESTRICT
    if (is_owner) restricted[row.index] = residual;
#endif
#endif
}
