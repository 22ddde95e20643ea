// Linear elasticity in each element's rotated frame, with R the rotation nearest to F:
//
//     energy = mu ‖F − R‖² + lambda/2 trace(RᵀF − 1)²

// The principal ones, at the stretches `sigma`.
vec3 corotated_stresses(vec3 sigma, Material m) {
    vec3 strain = sigma - 1;
    return 2 * m.mu * strain + m.lambda * (strain.x + strain.y + strain.z);
}

float energy(mat3 f, Material m) {
    vec3 sigma = svd(f).sigma;
    return 0.5 * dot(corotated_stresses(sigma, m), sigma - 1);
}

mat3 stress(mat3 f, Material m) {
    Svd parts = svd(f);
    return parts.u * diagonal_matrix(corotated_stresses(parts.sigma, m)) * transpose(parts.v);
}

Modes stiffness(Svd parts, Material m) {
    vec3 principal = corotated_stresses(parts.sigma, m);
    vec3 twist = (principal.yzx + principal.zxy) / max(parts.sigma.yzx + parts.sigma.zxy, 0.1);
    return Modes(symmetric_matrix(vec3(2 * m.mu + m.lambda), vec3(m.lambda)), twist, vec3(2 * m.mu));
}

// Only about right: the turn in the change stretches by half its square.
vec4 energy_remainders(mat3 f, mat3 change, vec4 s, Material m) {
    Svd parts = svd(f);
    mat3 local = transpose(parts.u) * change * parts.v, first = 0.5 * (local + transpose(local));
    mat3 second = 0.5 * transpose(local - first) * (local - first);
    vec4 squares = double_dot(first, first) + s * (2 * double_dot(first, second) + s * double_dot(second, second));
    vec4 dilatation = trace(first) + s * trace(second);
    float turning = dot(corotated_stresses(parts.sigma, m), diagonal_of(second));
    return s * s * (m.mu * squares + 0.5 * m.lambda * dilatation * dilatation + turning);
}
