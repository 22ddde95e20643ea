// Symmetric positive 6×6 matrices, which turn one `Motion` into another.
#ifndef SPATIAL_GLSL
#define SPATIAL_GLSL
#include "body.glsl"

// The block above the diagonal is the transpose of `coupling`.
struct Spatial { mat3 linear; mat3 coupling; mat3 angular; };

const Spatial NO_SPATIAL = Spatial(mat3(0), mat3(0), mat3(0));

Spatial inertia_of(Body body) {
    return Spatial(mat3(1 / body.inverse_mass), mat3(0), inverse_of_inertia(mobility_of(body).inverse_inertia));
}

Spatial spatial_mobility_of(Body body) {
    return Spatial(mat3(body.inverse_mass), mat3(0), mobility_of(body).inverse_inertia);
}

// The mean over the three directions.
float mass_of(Spatial inertia) {
    return trace(inertia.linear) / 3;
}

Spatial scaled(Spatial a, float factor) {
    return Spatial(factor * a.linear, factor * a.coupling, factor * a.angular);
}

Spatial sum_of(Spatial a, Spatial b) {
    return Spatial(a.linear + b.linear, a.coupling + b.coupling, a.angular + b.angular);
}

// Rounding's asymmetry would grow from link to link.
Spatial symmetrised(Spatial a) {
    return Spatial((a.linear + transpose(a.linear)) / 2, a.coupling, (a.angular + transpose(a.angular)) / 2);
}

// Adds x xᵀ.
void add_square(inout Spatial sum, Motion x, float factor) {
    sum.linear += outerProduct(factor * x.linear, x.linear);
    sum.coupling += outerProduct(factor * x.angular, x.linear);
    sum.angular += outerProduct(factor * x.angular, x.angular);
}

// Adds x yᵀ + y xᵀ.
void add_products(inout Spatial sum, Motion x, Motion y, float factor) {
    mat3 linear = outerProduct(factor * x.linear, y.linear), angular = outerProduct(factor * x.angular, y.angular);
    sum.linear += linear + transpose(linear), sum.angular += angular + transpose(angular);
    sum.coupling += outerProduct(factor * x.angular, y.linear) + outerProduct(factor * y.angular, x.linear);
}

// An inertia at the end of an `arm`, about its start.
Spatial inertia_about(Spatial a, vec3 arm) {
    mat3 lever = cross_matrix(arm), coupling = a.coupling + lever * a.linear;
    return Spatial(a.linear, coupling, a.angular + lever * transpose(a.coupling) - coupling * lever);
}

// A mobility at the start of an `arm`, about its end.
Spatial mobility_about(Spatial a, vec3 arm) {
    mat3 lever = cross_matrix(arm), coupling = a.coupling + a.angular * lever;
    return Spatial(a.linear + transpose(a.coupling) * lever - lever * coupling, coupling, a.angular);
}

// Adds a spring at the end of an `arm`.
void add_spring(inout Spatial sum, mat3 stiffness, vec3 arm) {
    mat3 lever = cross_matrix(arm), coupling = lever * stiffness;
    sum.linear += stiffness, sum.coupling += coupling, sum.angular -= coupling * lever;
}

Motion times(Spatial a, Motion x) {
    return Motion(a.linear * x.linear + x.angular * a.coupling, a.coupling * x.linear + a.angular * x.angular);
}

// The inverse of the lower Cholesky factor. Pivots that rounding has eaten are held above zero.
mat3 inverse_root(mat3 a, vec3 least) {
    float x = inversesqrt(max(a[0][0], least.x)), yx = a[0][1] * x, zx = a[0][2] * x;
    float y = inversesqrt(max(a[1][1] - yx * yx, least.y)), zy = (a[1][2] - zx * yx) * y;
    float z = inversesqrt(max(a[2][2] - zx * zx - zy * zy, least.z));
    return mat3(x, -yx * x * y, (zy * yx * y - zx) * x * z, 0, y, -zy * y * z, 0, 0, z);
}

// The Cholesky factor of `a`, with its two diagonal blocks inverted.
Spatial factorise(Spatial a) {
    mat3 linear = inverse_root(a.linear, 1e-6 * diagonal_of(a.linear)), coupling = a.coupling * transpose(linear);
    mat3 angular = inverse_root(a.angular - coupling * transpose(coupling), 1e-6 * diagonal_of(a.angular));
    return Spatial(linear, coupling, angular);
}

Motion solve(Spatial factor, Motion b) {
    vec3 linear = factor.linear * b.linear;
    vec3 angular = (factor.angular * (b.angular - factor.coupling * linear)) * factor.angular;
    return Motion((linear - angular * factor.coupling) * factor.linear, angular);
}

Spatial inverse_of(Spatial a) {
    Spatial factor = factorise(a);
    mat3 below = -factor.angular * factor.coupling * factor.linear, across = transpose(factor.angular);
    return Spatial(transpose(factor.linear) * factor.linear + transpose(below) * below, across * below, across * factor.angular);
}

#endif
