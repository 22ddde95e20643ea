// The forces of a body on each of its pinned vertices, in N.
#include "../ops/wide_sum.glsl"

readonly buffer PassflowFreeMasses { float passflow_free_masses[]; };
buffer PassflowReactions { uvec2 passflow_reactions[][3]; };

bool passflow_is_pinned(uint vertex) {
    return passflow_free_masses[vertex] == 0;
}

void passflow_react(uint vertex, vec3 force) {
    for (int axis = 0; axis < 3; axis++) PASSFLOW_ADD_WIDE(passflow_reactions[vertex][axis], force[axis])
}
