// Drucker-Prager sand in Hencky strain, after Klár and others (2016). It yields where √J₂ = cohesion + pressure · tan(angle),
// so a slope flows above the friction angle. Its state is the strain by which it has been pulled apart, which
// must close before it bears a load (Tampubolon and others 2017).
#pragma default young_modulus 1e6
#pragma default poisson_ratio 0.3
#pragma default density 1600
// In degrees.
#pragma parameter friction_angle 30
// In Pa. Damp sand has some hundreds.
#pragma parameter cohesion 0

// Cohesion fades as it is pulled apart by this much.
const float BREAKING_STRAIN = 0.05;

float energy(vec3 stretches, Material m) {
    vec3 strain = log(stretches);
    float swelling = strain.x + strain.y + strain.z;
    return m.mu * dot(strain, strain) + m.lambda / 2 * swelling * swelling;
}

vec3 return_map(vec3 stretches, inout float state, inout Material m) {
    vec3 strain = log(stretches);
    float own = strain.x + strain.y + strain.z, slope = tan(radians(m.friction_angle)), bulk = m.lambda + 2 * m.mu / 3;
    vec3 shear = strain - own / 3;
    float cohesion = m.cohesion * max(1 - state / BREAKING_STRAIN, 0);
    float swelling = min(own + state, cohesion / (max(slope, 0.1) * bulk));
    float most = max(cohesion - slope * bulk * swelling, 0) / (sqrt(2.0) * m.mu);
    if (state == 0 && swelling == own && length(shear) <= most) return stretches;
    state = max(own + state - swelling, 0);
    return exp(shear * min(most / max(length(shear), 1e-20), 1) + swelling / 3);
}
