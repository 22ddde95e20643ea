// How fast a ball of this `width` slips through a liquid of this kinematic `viscosity`, against the drag of its form
// and Stokes's. `buoyancy` is the acceleration that it would have with neither.
float slip_speed(float buoyancy, float width, float viscosity) {
    return buoyancy * width / (0.6 * sqrt(buoyancy * width) + 18 * viscosity / width + 1e-20);
}
