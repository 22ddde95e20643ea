// A tet's deformation gradient between two steps. Include `law.glsl` first.
readonly buffer Positions { vec4 positions[]; };
#ifdef BDF2
#include "../stepping/bdf.glsl"
readonly buffer OrderBlock { Order order; };
readonly buffer Roundings { vec4 roundings[]; };
#endif

// Far from the origin, what rounding leaves out of the positions is more than a stiff body's strain.
mat3 deformation_of(Tet tet) {
    mat3 f = GRADIENT(tet, positions);
#ifdef BDF2
    if (order.last_step > 0) f += GRADIENT(tet, roundings);
#endif
    return f;
}
