// The boundary layer, which is far thinner than a particle, as a stress of C ρ u² on the nearest ones.

// What a particle loses of its `relative` velocity along a solid that is `gap` spacings away.
// `rate` is C times the step over the spacing.
vec3 wall_drag(vec3 relative, vec3 normal, float gap, float rate) {
    vec3 slip = relative - normal * dot(normal, relative);
    float loss = rate * clamp(1.5 - gap, 0, 1) * length(slip);
    return slip * loss / (1 + loss);
}
