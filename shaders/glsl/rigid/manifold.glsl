// The contact of a body with another, with a collider, or with one triangle of a collider.
#ifndef MANIFOLD_GLSL
#define MANIFOLD_GLSL

const uint NONE = ~0u;

// As in `colours.rs`.
const uint COLOURS = 16;

// The cosine of the steepest slope that a body stands on. It only leans on a wall.
const float STEEPEST_SUPPORT = 0.7;

struct Point {
    // From the body's centre.
    vec3 arm;
    float gap;
    // On the body.
    vec3 impulse;
    // The least speed at which the two may part.
    float target;
};

struct Manifold {
    // Towards the body.
    vec3 normal;
    float friction;
    uint body;
    // A later body, or a collider.
    uint other;
    // `other`, unless that is a mesh, whose triangles are numbered after the colliders.
    uint key;
    uint count;
    uint colour;
    // Which of the two stands on the other, if either.
    uint upper;
    // A gap or an overlap under this is rounding, and counts as touching.
    float slop;
    float thickness;
    // For each point, the speed of a bounce that is due in the next substep.
    vec4 rebounds;
    Point points[4];
    // Rolling friction's angular impulse on the body, and the most that it may be, for a unit of normal impulse.
    vec3 torque;
    float rolling;
    // The numbers of the two parts, the body's in the upper half.
    uint parts;
    // The normal impulse at each point that an opposite collider cancels. Only friction feels it.
    float preload;
    // Above this speed it has an impact of its own, before the others are solved. Zero if it never does.
    float least_impact;
    // Its points, while it is asleep and `count` is zero.
    uint hidden;
};

// Whether friction has some to spare.
bool is_stuck(vec3 impulse, vec3 normal, float friction) {
    float pressure = dot(impulse, normal);
    return length(impulse - pressure * normal) < 0.999 * friction * pressure;
}

// In a body's list of manifolds, which is sorted by `partner`: the key, or the earlier body. Ties go by `parts`.
struct Entry { uint partner; uint manifold; };

#endif
