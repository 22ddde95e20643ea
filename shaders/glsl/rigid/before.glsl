// The motions and the impulses before a change. A warm start begins with no impulses.
readonly buffer MotionsBefore { Motion motions_before[]; };

#ifdef WARM_START
vec3 impulse_before(uint, uint) {
    return vec3(0);
}
#else
readonly buffer ManifoldsBefore { Manifold manifolds_before[]; };

vec3 impulse_before(uint manifold, uint point) {
    return manifolds_before[manifold].points[point].impulse;
}
#endif
