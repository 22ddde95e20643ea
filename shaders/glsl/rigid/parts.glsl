// The convex parts that bodies collide by. Most have one. Declare `bodies` and `motions` first.
#include <passflow/quaternion.glsl>
#include "geometry.glsl"

// The body and the geometry of each.
readonly buffer Parts { uvec2 parts[]; };
// The part at each leaf of the tree.
readonly buffer Order { uint order[]; };

struct Part {
    uint body;
    Geometry geometry;
    // From the body's centre to its own.
    vec3 arm;
    vec4 rotation;
    // How far its centre goes in the substep, and the most that its points stray from that path.
    vec3 path;
    float swing;
};

Part part_of(uint body, uint geometry, float step) {
    Geometry own = geometries[geometry];
    vec3 arm = quaternion_rotate(bodies[body].rotation, own.centre), spin = motions[body].angular;
    float turn = min(length(spin) * step, 2), swing = swing_of(own, spin, step) + length(arm) * turn * turn / 2;
    return Part(body, own, arm, quaternion_product(bodies[body].rotation, own.rotation), velocity_at(motions[body], arm) * step, swing);
}

Part part_at(uint leaf, float step) {
    uvec2 part = parts[order[leaf]];
    return part_of(part.x, part.y, step);
}
