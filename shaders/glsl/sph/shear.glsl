// The viscosity of Morris et al. (1997). The liquid sticks to solids and walls.

// The weight of a neighbour, over the kinematic viscosity. A solid is half as far as its ghosts.
float shear_weight(Neighbour other) {
    return (other.is_solid ? -4 : -2) * other.volume * kernel_slope(other.distance);
}

// Its velocity, given that of its sample.
vec3 sticking(Neighbour other, vec3 motion) {
    return other.is_solid ? motion : other.mirror.x * other.mirror.y * other.mirror.z * motion;
}
