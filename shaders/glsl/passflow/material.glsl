// A material model, which `DeviceMaterial::fit` gives a kernel and `DeviceMaterial::bind` a pass. Whichever
// of an energy and a stress the model defines, all of these serve.
#ifndef PASSFLOW_MATERIAL_GLSL
#define PASSFLOW_MATERIAL_GLSL
#include <passflow/svd.glsl>

// An isotropic material's stiffness, in the frames of its deformation's SVD. Its nine eigenmodes are three
// stretches, three twists and three flips, of which the last six are in the planes (yz, zx, xy).
struct Modes { mat3 stretch; vec3 twist; vec3 flip; };

#include <passflow_material_model>

// Under this stretch a model is not asked, since a logarithm would fail in an inverted element. A linear spring
// takes over, as in Irving, Teran and Fedkiw (2004).
const float LEAST_STRETCH = 0.05;

// With these Lamé parameters, in Pa, and a `time_step` in which nothing viscous flows.
Material material_of(float mu, float lambda) {
    return Material(mu, lambda, 1e-12 PASSFLOW_MATERIAL_VALUES);
}

#ifdef MATERIAL_HAS_PRINCIPAL_ENERGY
float passflow_derivative(const vec3 stretches, const Material m, const vec3 along) {
    return energy(stretches, m);
}

// The derivatives of the energy by the stretches, which must be positive.
vec3 principal_stresses(vec3 stretches, Material m) {
    return vec3(passflow_derivative(stretches, m, vec3(1, 0, 0)), passflow_derivative(stretches, m, vec3(0, 1, 0)),
                passflow_derivative(stretches, m, vec3(0, 0, 1)));
}
#elif !defined(MATERIAL_HAS_STRESS)
#define PASSFLOW_SLOPES_ARE_CHEAPER
float passflow_derivative(const mat3 f, const Material m, const mat3 along) {
    return energy(f, m);
}
#endif

mat3 passflow_stress(mat3 f, Material m) {
#if defined(MATERIAL_HAS_STRESS)
    return stress(f, m);
#elif defined(MATERIAL_HAS_PRINCIPAL_ENERGY)
    Svd parts = svd(f);
    return parts.u * diagonal_matrix(principal_stresses(parts.sigma, m)) * transpose(parts.v);
#else
    mat3 sum = mat3(0);
    for (int entry = 0; entry < 9; entry++) {
        mat3 unit = outerProduct(vec3(equal(ivec3(entry % 3), ivec3(0, 1, 2))), vec3(equal(ivec3(entry / 3), ivec3(0, 1, 2))));
        sum += passflow_derivative(f, m, unit) * unit;
    }
    return sum;
#endif
}

// The part of `f` that lies under the least stretch. A model with its own `stiffness` is sound there too.
mat3 passflow_excess(mat3 f) {
#ifndef MATERIAL_HAS_STIFFNESS
    mat3 areas = cofactor(f);
    if (!(dot(f[0], areas[0]) > LEAST_STRETCH * sqrt(double_dot(areas, areas)))) {
        Svd parts = svd(f);
        return parts.u * diagonal_matrix(min(parts.sigma - LEAST_STRETCH, 0)) * transpose(parts.v);
    }
#endif
    return mat3(0);
}

// The first Piola-Kirchhoff stress at the deformation gradient `f`, in Pa.
mat3 stress_of(mat3 f, Material m) {
#ifdef MATERIAL_HAS_STIFFNESS
    return stress(f, m);
#else
    mat3 excess = passflow_excess(f);
    return passflow_stress(f - excess, m) + (2 * m.mu + m.lambda) * excess;
#endif
}

float passflow_slope(mat3 f, mat3 excess, mat3 along, Material m) {
#ifdef PASSFLOW_SLOPES_ARE_CHEAPER
    float own = passflow_derivative(f - excess, m, along);
#else
    float own = double_dot(passflow_stress(f - excess, m), along);
#endif
    return own + (2 * m.mu + m.lambda) * double_dot(excess, along);
}

// The energy density above that at rest, in J/m³. It is the work of the stress from the nearest rotation, by Gauss's
// rule, since the difference of two energies would lose a small strain's to rounding.
float energy_of(mat3 f, Material m) {
#ifdef MATERIAL_HAS_STIFFNESS
    return energy(f, m);
#else
    const vec4 PLACES = vec4(0.0694318, 0.3300095, 0.6699905, 0.9305682), WEIGHTS = vec4(0.1739274, 0.3260726, 0.3260726, 0.1739274);
    Svd parts = svd(f);
    mat3 rotation = parts.u * transpose(parts.v), change = f - rotation;
    float work = 0;
    for (int point = 0; point < 4; point++) {
        mat3 between = rotation + PLACES[point] * change;
        work += WEIGHTS[point] * passflow_slope(between, passflow_excess(between), change, m);
    }
    return work;
#endif
}

#endif
