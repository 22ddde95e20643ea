// Where a vertex is within its body, for finding the turn in Newton's direction.
#include "../ops/difference.glsl"
#include "../stepping/rigid_motion.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Displacement { vec4 displacement[]; };
readonly buffer Direction { vec4 direction[]; };

vec3 place_of(uint vertex) {
    return difference(positions[vertex], positions[0]) + displacement[vertex].xyz;
}
