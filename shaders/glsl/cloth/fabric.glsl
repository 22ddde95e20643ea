// How a triangle resists strain, in three modes: its weft, warp and shear, or with SPRINGS its
// share in the springs along its sides.
#include "triangle.glsl"

uniform Fabric {
    // Of weft, warp and shear near rest, in N/m.
    vec3 stiffnesses;
    // In s.
    float viscosity;
    // Where each one's segments start, and where the last one's end.
    uvec4 first_segments;
} fabric;

// Below this stretch a thread is taken to keep its length when its direction is found.
const float LEAST_STRETCH = 0.05;

struct Modes {
    // A mode's strain is the triangle's times its column.
    mat3 measures;
    vec3 stiffnesses;
};

// For each mode, and a unit of area: a function of its strain, and the first two derivatives.
struct Response {
    vec3 energy;
    vec3 stress;
    vec3 stiffness;
};

#ifdef SPRINGS
const bvec3 IS_A_LENGTH = bvec3(true);

// A spring has the fabric's modulus in its own direction, as in `Fabric::modulus_along`.
Modes modes_of(Triangle triangle) {
    Modes modes;
    vec3 compliances = 1 / max(fabric.stiffnesses, 1e-20);
    for (uint side = 0; side < 3; side++) {
        vec2 across = normalize(shape_gradients(triangle)[side]);
        vec3 measure = vec3(across.y * across.y, across.x * across.x, -across.x * across.y);
        modes.measures[side] = measure;
        modes.stiffnesses[side] = 1 / (dot(measure.xy * measure.xy, compliances.xy) + max(measure.z * measure.z - 1e-9, 0) * compliances.z);
    }
    return modes;
}
#else
const bvec3 IS_A_LENGTH = bvec3(true, true, false);

Modes modes_of(Triangle) {
    return Modes(mat3(1), fabric.stiffnesses);
}
#endif

#ifdef CURVES
// A cubic in x − anchor, which holds from `start` on.
struct Segment { vec4 coefficients; float start; float anchor; float integral; };

readonly buffer Segments { Segment segments[]; };

// The integral, the value and the slope of a mode's curve.
vec3 follow_curve(uint mode, float x) {
    uint low = fabric.first_segments[mode], high = fabric.first_segments[mode + 1];
    while (high - low > 1) {
        uint middle = (low + high) / 2;
        if (segments[middle].start <= x) low = middle;
        else high = middle;
    }
    vec4 c = segments[low].coefficients;
    float t = x - segments[low].anchor;
    return vec3(
        segments[low].integral + t * (c.x + t * (c.y / 2 + t * (c.z / 3 + t * c.w / 4))),
        c.x + t * (c.y + t * (c.z + t * c.w)),
        c.y + t * (2 * c.z + t * 3 * c.w));
}
#endif

// Lengths follow their curves in elongation and force, as a tensile test gives them.
Response respond(Modes modes, vec3 strain) {
    vec3 own = strain * modes.measures;
    vec3 stretch = mix(vec3(1), sqrt(max(1 + 2 * own, 0)), IS_A_LENGTH);
    vec3 elongation = 2 * own / (1 + stretch);
#ifdef CURVES
    mat3 curves = transpose(mat3(follow_curve(0, elongation.x), follow_curve(1, elongation.y), follow_curve(2, elongation.z)));
    vec3 energy = curves[0], force = curves[1], slope = curves[2];
#else
    vec3 slope = modes.stiffnesses, force = slope * elongation, energy = 0.5 * force * elongation;
#endif
    stretch = max(stretch, LEAST_STRETCH);
    vec3 stress = force / stretch;
    return Response(energy, stress, (slope - mix(vec3(0), stress, IS_A_LENGTH)) / (stretch * stretch));
}

// The same with viscosity, for a `strain` that has grown by `growth` in `step` seconds.
Response respond(Modes modes, vec3 strain, vec3 growth, float step) {
    Response elastic = respond(modes, strain);
    vec3 stiffness = modes.stiffnesses * (fabric.viscosity / step), own = growth * modes.measures;
    vec3 stress = stiffness * own;
    return Response(elastic.energy + 0.5 * stress * own, elastic.stress + stress, elastic.stiffness + stiffness);
}
