// A body through one substep, in the world's axes. Colliders follow the bodies, with no inverse mass.
#ifndef BODY_GLSL
#define BODY_GLSL
#include <passflow/matrix3.glsl>
#include <passflow/quaternion.glsl>

struct Body {
    vec3 position;
    float inverse_mass;
    vec4 rotation;
    // Of the inverse inertia.
    vec3 diagonal;
    uint geometry;
    vec3 off_diagonal;
    // If it has joints, one more than its number among the links.
    uint link;
};

// Is added to that for the only link of an articulation that cannot break.
const uint LONE = 1u << 31;

// Whether an impulse on it moves nothing else.
bool moves_alone(Body body) {
    return body.link == 0 || body.link >= LONE;
}

// A velocity and a spin, or an impulse and its moment.
struct Motion { vec3 linear; vec3 angular; };

const Motion STILL = Motion(vec3(0), vec3(0));

// How fast an overlap may be undone. A thin body would take seconds, so it may go at what gravity adds in a step.
float gentle_speed(float thickness, vec3 gravity, float step) {
    return max(1.5 * thickness, length(gravity) * step);
}

// How a body yields to an impulse.
struct Mobility { float inverse_mass; mat3 inverse_inertia; };

Mobility mobility_of(Body body) {
    return Mobility(body.inverse_mass, symmetric_matrix(body.diagonal, body.off_diagonal));
}

// Scaled first, since a small body's determinant would underflow.
mat3 inverse_of_inertia(mat3 inertia) {
    float scale = 1 / trace(inertia);
    return inverse(inertia * scale) * scale;
}

mat3 cross_matrix(vec3 v) {
    return mat3(0, v.z, -v.y, -v.z, 0, v.x, v.y, -v.x, 0);
}

// The inertia of a unit mass at the end of an `arm`.
mat3 point_inertia(vec3 arm) {
    return mat3(dot(arm, arm)) - outerProduct(arm, arm);
}

vec3 velocity_at(Motion motion, vec3 arm) {
    return motion.linear + cross(motion.angular, arm);
}

// Of the first body's point at `arm`, as the second sees it. `between` leads from the second's centre to the first's.
vec3 relative_velocity(Motion first, Motion second, vec3 arm, vec3 between) {
    return velocity_at(first, arm) - velocity_at(second, arm + between);
}

Motion impulse_at(vec3 impulse, vec3 arm) {
    return Motion(impulse, cross(arm, impulse));
}

void add(inout Motion sum, Motion term, float factor) {
    sum.linear += factor * term.linear;
    sum.angular += factor * term.angular;
}

Motion response_to(Mobility mobility, Motion impulse) {
    return Motion(mobility.inverse_mass * impulse.linear, mobility.inverse_inertia * impulse.angular);
}

Motion momentum_of(Body body, Motion motion) {
    mat3 inertia = inverse_of_inertia(mobility_of(body).inverse_inertia);
    return Motion(motion.linear / body.inverse_mass, inertia * motion.angular);
}

float dot_of(Motion a, Motion b) {
    return dot(a.linear, b.linear) + dot(a.angular, b.angular);
}

// Turns a `rotation` further by the rotation vector `turn`.
vec4 turned(vec4 rotation, vec3 turn) {
    // By series where sin and cos, whose error is absolute, would lose a small angle.
    float squared = dot(turn, turn), angle = sqrt(squared);
    vec4 q = angle < 0.3 ? vec4(turn * (0.5 - squared / 48), 1 - squared / 8 + squared * squared / 384)
                         : vec4(turn * (sin(angle / 2) / angle), cos(angle / 2));
    return quaternion_product(q, rotation);
}

// Turns an impulse at the end of an `arm` into the change of velocity there.
mat3 mobility_at(Mobility mobility, vec3 arm) {
    mat3 lever = cross_matrix(arm);
    return mat3(mobility.inverse_mass) - lever * mobility.inverse_inertia * lever;
}

#endif
