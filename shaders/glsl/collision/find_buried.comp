// One invocation sees whether a node starts the step inside a box or a closed mesh.
#version 450
#include <passflow/each.glsl>
#include "../contact/colliders.glsl"
#ifdef MESHES
#include "../contact/mesh.glsl"
#endif

readonly buffer Places { vec4 places[]; };
writeonly buffer Buried { uint buried[]; };

void each(uint node) {
    bool is_inside = false;
    for (uint index = 0; index < colliders.length(); index++) {
        Collider collider = colliders[index];
        vec3 point = to_local(pose_at(travels[index], clock.start), places[node].xyz);
        if (collider.kind == BOX) is_inside = is_inside || distance_to(collider, point).w < 0;
#ifdef MESHES
        is_inside = is_inside || first_exit(collider, point).is_found;
#endif
    }
    buried[node] = uint(is_inside);
}
