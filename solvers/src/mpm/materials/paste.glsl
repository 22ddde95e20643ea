// A paste such as clay or toothpaste: elastic in Hencky strain, until it yields by von Mises's criterion, √J₂ = yield_stress.
#pragma default young_modulus 1e5
#pragma default poisson_ratio 0.4
#pragma default density 1200
// In shear, in Pa.
#pragma parameter yield_stress 500

float energy(vec3 stretches, Material m) {
    vec3 strain = log(stretches);
    float swelling = strain.x + strain.y + strain.z;
    return m.mu * dot(strain, strain) + m.lambda / 2 * swelling * swelling;
}

vec3 return_map(vec3 stretches, inout float state, inout Material m) {
    vec3 strain = log(stretches);
    float mean = (strain.x + strain.y + strain.z) / 3, shear = length(strain - mean), most = m.yield_stress / (sqrt(2.0) * m.mu);
    if (shear <= most) return stretches;
    state += shear - most;
    return exp(mean + (strain - mean) * (most / shear));
}
