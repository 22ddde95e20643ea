// A tet's deformation gradient between two steps. Include `law.glsl` first.
readonly buffer Positions { vec4 positions[]; };
readonly buffer Roundings { vec4 roundings[]; };

mat3 deformation_of(Tet tet) {
    return GRADIENT(tet, positions) + GRADIENT(tet, roundings);
}
