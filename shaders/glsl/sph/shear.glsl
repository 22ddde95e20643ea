// The viscosity of Morris et al. (1997). The liquid sticks to solids and walls.
#include "../liquid/phases.glsl"

// The weight of a neighbour for a particle of this `phase`, over the solver's kinematic viscosity. A solid is half
// as far as its ghosts.
float shear_weight(vec2 phase, Neighbour other) {
    float own = phase.y, theirs = phases.length() > 0 ? phase_of(grid_points[other.place].index).y : 1;
    return -4 * (other.is_solid ? own : own * theirs / max(own + theirs, 1e-20)) * other.volume * kernel_slope(other.distance);
}

// Its velocity, given that of its sample.
vec3 sticking(Neighbour other, vec3 motion) {
    return other.is_solid ? motion : other.mirror.x * other.mirror.y * other.mirror.z * motion;
}
