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
// In m. Zero makes the friction the same at any rate.
#pragma parameter grain_size 0.001

// Cohesion fades as it is pulled apart by this much.
const float BREAKING_STRAIN = 0.05;

// How much the friction coefficient gains in fast flow, the inertial number at which it has half of that, and quartz's density.
const float FRICTION_GAIN = 0.26, HALF_INERTIAL_NUMBER = 0.279, GRAIN_DENSITY = 2650;

// How much of an `excess` of shear stress flows away in a step, by the μ(I) rheology of Jop and others (2006). The rest is
// borne by the friction that this rate adds, which gives a quadratic.
float relaxed(float excess, float pressure, Material m) {
    if (m.grain_size <= 0) return excess;
    float half_way = m.mu * m.time_step * HALF_INERTIAL_NUMBER * sqrt(pressure / GRAIN_DENSITY) / m.grain_size;
    float middle = (excess - FRICTION_GAIN * pressure - half_way) / 2, root = sqrt(middle * middle + excess * half_way);
    return middle >= 0 ? middle + root : excess * half_way / (root - middle);
}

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
    float pressure = -bulk * swelling, stress = sqrt(2.0) * m.mu * length(shear), excess = stress - max(cohesion + slope * pressure, 0);
    if (state == 0 && swelling == own && excess <= 0) return stretches;
    state = max(own + state - swelling, 0);
    if (excess > 0) shear *= 1 - relaxed(excess, max(pressure, 0), m) / stress;
    return exp(shear + swelling / 3);
}
