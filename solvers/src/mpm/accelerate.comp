// One invocation gives a node a substep of gravity and drag.
#include <passflow/clock.glsl>
#include <passflow/each_node.glsl>

layout(push_constant) uniform Constants { float damping; };

vec3 each_node(vec3 position, float mass, vec3 velocity) {
    return (velocity + clock.kick * clock.gravity) / (1 + damping * clock.kick);
}
