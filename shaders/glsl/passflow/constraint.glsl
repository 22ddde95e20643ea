// The `main` of a kernel for `constraints::Constraints`, in which one invocation projects one
// constraint. Define `Parameters` as the type that each constraint carries, include this, and then
// define `constraint`.
#ifndef PASSFLOW_CONSTRAINT_GLSL
#define PASSFLOW_CONSTRAINT_GLSL
#extension GL_EXT_control_flow_attributes : require
#ifdef PASSFLOW_ONE_GROUP
#include <passflow/index.glsl>
#else
#include <passflow/each.glsl>
#endif

// The position of the constraint's first particle, which `x` is measured from.
vec3 constraint_origin;

// The value, zero when it holds, of one of the constraint's rows, and its gradient at each particle.
// Define CONSTRAINT_ONE_SIDED for rows that hold whenever they are zero or more.
float constraint(uint row, vec3 x[CONSTRAINT_PARTICLES], Parameters parameters, out vec3 gradients[CONSTRAINT_PARTICLES]);

readonly buffer PassflowParticles { uint passflow_particles[]; };
readonly buffer PassflowParameters { Parameters passflow_parameters[]; };
readonly buffer PassflowTimeStep { float passflow_time_step; };
readonly buffer PassflowPositions { vec4 passflow_positions[]; };

#ifdef PASSFLOW_REACTIONS
#include "../constraints/react.glsl"
#else
// For each row: its compliance, or, if negative, minus the share of a correction that is left out.
readonly buffer PassflowSoftness { float passflow_softness[]; };
buffer PassflowMultipliers { float passflow_multipliers[]; };
#ifdef PASSFLOW_JACOBI
readonly buffer PassflowDisplacement { vec4 passflow_displacement[]; };
readonly buffer PassflowStarts { uint passflow_starts[]; };
writeonly buffer PassflowShifts { vec4 passflow_shifts[]; };
#elif defined(PASSFLOW_ONE_GROUP)
coherent buffer PassflowDisplacement { vec4 passflow_displacement[]; };
// Where each colour starts, and then where the last ends.
readonly buffer PassflowStarts { uint passflow_starts[]; };
#else
buffer PassflowDisplacement { vec4 passflow_displacement[]; };
#endif
layout(push_constant) uniform PassflowConstants { uint passflow_first; };

void each(uint place) {
    const uint N = CONSTRAINT_PARTICLES;
    uint index = passflow_first + place, particles[N];
    vec3 positions[N], x[N], shifts[N];
    vec4 moved[N];
    // Jacobi splits each particle's mass among its constraints, which keeps momentum.
    float parts[N];
    for (uint i = 0; i < N; i++) {
        particles[i] = passflow_particles[N * index + i];
        positions[i] = passflow_positions[particles[i]].xyz;
        moved[i] = passflow_displacement[particles[i]];
        // In two parts, since adding a small displacement to a position would round it away.
        precise vec3 offset = (positions[i] - positions[0]) + (moved[i].xyz - moved[0].xyz);
        x[i] = offset;
        shifts[i] = vec3(0);
        parts[i] = 1;
#ifdef PASSFLOW_JACOBI
        parts[i] = passflow_starts[particles[i] + 1] - passflow_starts[particles[i]];
#endif
    }
    constraint_origin = positions[0] + moved[0].xyz;

    Parameters parameters = passflow_parameters[index];
    float per_squared_step = 1 / (passflow_time_step * passflow_time_step);
    [[unroll]] for (uint row = 0; row < CONSTRAINT_ROWS; row++) {
        uint at = CONSTRAINT_ROWS * index + row;
        vec3 gradients[N];
        float value = constraint(row, x, parameters, gradients), softness = passflow_softness[at];
#ifdef PASSFLOW_RESTART
        float multiplier = 0;
#else
        float multiplier = passflow_multipliers[at];
#endif
        float compliance = max(softness, 0) * per_squared_step;
        float share = 1 + min(softness, 0), mobility = 0;
        for (uint i = 0; i < N; i++) mobility += parts[i] * moved[i].w * dot(gradients[i], gradients[i]);
#ifdef PASSFLOW_ONE_SWEEP
        // See `Constraints::of_material`.
        float resistance = max(0.5 * mobility + compliance, mobility);
#else
        float resistance = mobility + compliance;
#endif
        float change = mobility > 1e-20 ? -share * (value + compliance * multiplier) / resistance : 0;
#ifdef CONSTRAINT_ONE_SIDED
        change = max(change, -multiplier);
#endif
        passflow_multipliers[at] = multiplier + change;
        for (uint i = 0; i < N; i++) {
            vec3 shift = gradients[i] * (change * moved[i].w);
            x[i] += parts[i] * shift;
            shifts[i] += shift;
        }
    }

    // Backward, so that a particle that is named twice takes the shift of its first place.
    for (int i = int(N) - 1; i >= 0; i--) {
#ifdef PASSFLOW_JACOBI
        passflow_shifts[N * index + i] = vec4(shifts[i], 0);
#else
        passflow_displacement[particles[i]].xyz = moved[i].xyz + shifts[i];
#endif
    }
}

// One workgroup takes all the colours in turn.
#ifdef PASSFLOW_ONE_GROUP
#ifdef PASSFLOW_WIDE
layout(local_size_x = 256) in;
#else
layout(local_size_x = 64) in;
#endif

void main() {
    for (uint colour = 1; colour < passflow_starts.length(); colour++) {
        // Lavapipe runs a loop's body even for idle lanes, which can crash it, but skips a branch.
        for (uint first = passflow_starts[colour - 1], end = passflow_starts[colour]; first < end; first += gl_WorkGroupSize.x) {
            if (first + gl_LocalInvocationID.x < end) each(first + gl_LocalInvocationID.x);
        }
        groupMemoryBarrier();
        barrier();
    }
}
#endif
#endif

#endif
