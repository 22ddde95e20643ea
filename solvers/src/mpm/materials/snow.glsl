// The snow of Stomakhin and others (2013). It yields beyond small strains, hardens as it packs, and crumbles once
// it is pulled apart. Its state is the logarithm of its plastic volume.
#pragma default young_modulus 1.4e5
#pragma default poisson_ratio 0.2
#pragma default density 400
#pragma parameter critical_compression 0.025
#pragma parameter critical_stretch 0.0075
#pragma parameter hardening 10
// The most times as stiff that it gets. One crushed particle would else shorten every step.
#pragma parameter most_hardness 10

float energy(vec3 stretches, Material m) {
    float swelling = stretches.x * stretches.y * stretches.z - 1;
    return m.mu * dot(stretches - 1, stretches - 1) + m.lambda / 2 * swelling * swelling;
}

vec3 return_map(vec3 stretches, inout float state, inout Material m) {
    vec3 elastic = clamp(stretches, 1 - m.critical_compression, 1 + m.critical_stretch), plastic = stretches / elastic;
    if (elastic != stretches) state += log(plastic.x * plastic.y * plastic.z);
    float hardness = min(exp(m.hardening * (1 - exp(min(state, 2)))), m.most_hardness);
    m.mu *= hardness, m.lambda *= hardness;
    return elastic;
}
