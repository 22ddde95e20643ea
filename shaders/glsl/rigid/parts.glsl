// The convex parts that bodies collide by. Most have one. Declare `bodies` and `motions` first.
#include <passflow/quaternion.glsl>
#include "deflection.glsl"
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
    vec3 deflection;
};

Part part_of(uint body, uint geometry, float step) {
    Geometry own = geometries[geometry];
    vec3 arm = quaternion_rotate(bodies[body].rotation, own.centre), spin = motions[body].angular;
    vec4 rotation = quaternion_product(bodies[body].rotation, own.rotation);
    // To spin about its own axis takes a round shape nowhere.
    vec3 axis = own.kind == CYLINDER || own.kind == CONE ? quaternion_rotate(rotation, vec3(0, 1, 0)) : vec3(0);
    float turn = min(length(spin) * step, 2), swing = swing_of(own, spin - axis * dot(axis, spin), step) + length(arm) * turn * turn / 2;
    vec3 deflection = deflection_of(body);
    return Part(body, own, arm, rotation, velocity_at(motions[body], arm) * step, swing + SPREAD * length(deflection), deflection);
}

Part part_at(uint leaf, float step) {
    uvec2 part = parts[order[leaf]];
    return part_of(part.x, part.y, step);
}
