// What viscosity knows of a slot's three faces, in cells.
struct ViscousFaces {
    // Zero for one that is closed or dry.
    vec4 masses;
    // The viscosity of the liquid in each, times the share of its open space that this fills.
    vec3 viscosities;
    // For each face, a bit for each of its six neighbours that a solid stands before.
    uint walls;
    // How firmly the solids hold each, and their force on it.
    vec4 springs;
    vec4 forces;
};

uint wall_bit(int axis, int along, bool is_high) {
    return 1u << 6 * axis + 2 * along + int(is_high);
}
