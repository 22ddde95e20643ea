// The `each` in which one invocation gives a constraint's pinned particles its forces of the last step.
#include "../loads/reactions.glsl"

readonly buffer PassflowMultipliers { float passflow_multipliers[]; };
// As in `creep.comp`. It may be empty.
readonly buffer PassflowCrept { float passflow_crept[]; };

void each(uint index) {
    const uint N = CONSTRAINT_PARTICLES;
    bool is_held = false;
    for (uint i = 0; i < N; i++) is_held = is_held || passflow_is_pinned(passflow_particles[N * index + i]);
    if (!is_held) return;
    vec3 x[N], forces[N];
    constraint_origin = passflow_positions[passflow_particles[N * index]].xyz;
    for (uint i = 0; i < N; i++) x[i] = passflow_positions[passflow_particles[N * index + i]].xyz - constraint_origin, forces[i] = vec3(0);
    for (uint row = 0; row < CONSTRAINT_ROWS; row++) {
        uint at = CONSTRAINT_ROWS * index + row;
        float force = passflow_multipliers[at] / (passflow_time_step * passflow_time_step) + (at < passflow_crept.length() ? passflow_crept[at] : 0);
        vec3 gradients[N];
        constraint(row, x, passflow_parameters[index], gradients);
        for (uint i = 0; i < N; i++) forces[i] += force * gradients[i];
    }
    for (uint i = 0; i < N; i++) {
        if (passflow_is_pinned(passflow_particles[N * index + i])) passflow_react(passflow_particles[N * index + i], forces[i]);
    }
}
