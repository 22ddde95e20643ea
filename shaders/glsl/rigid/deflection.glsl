// How far a blow may send a body off its own path within the substep. It is packed with its length in the upper
// half, so that the greatest word is the longest.
#ifndef DEFLECTION_GLSL
#define DEFLECTION_GLSL

readonly buffer Deflections { uint deflections[]; };

// The share of its length by which it may be off in any direction.
const float SPREAD = 0.25;

uint pack_deflection(vec3 deflection) {
    uvec3 way = uvec3(round(15 * normalize(deflection)) + 15);
    return floatBitsToUint(length(deflection)) & 0xffff0000u | way.x << 10 | way.y << 5 | way.z;
}

vec3 deflection_of(uint body) {
    uint word = deflections[body];
    return (vec3(uvec3(word) >> uvec3(10, 5, 0) & 31) / 15 - 1) * uintBitsToFloat(word & 0xffff0000u);
}

#endif
