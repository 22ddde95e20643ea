// One invocation sums a particle's density, and its accelerations by gravity and viscosity.
#version 450
#include <passflow/sph.glsl>
#include "../stepping/clock.glsl"
#include "shear.glsl"
#include "speed_scales.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer SpeedScalesBlock { SpeedScales speed_scales; };
readonly buffer Motions { vec4 motions[]; };
// Empty if there are no air ghosts.
readonly buffer Air { float air[]; };
// The density over the rest density, and how readily a pressure changes it.
writeonly buffer Sums { vec2 sums[]; };
writeonly buffer Accelerations { vec4 accelerations[]; };
// `diffusion` is the kinematic viscosity over the spacing squared, and `explicit_share` is what acts here.
layout(push_constant) uniform Constants { float diffusion; float explicit_share; float xsph; };

// The viscosity that XSPH amounts to, for each unit of its rate.
const float XSPH_DIFFUSION = 0.15;

vec3 velocity, smoothing = vec3(0), shear = vec3(0), slopes = vec3(0);
vec2 phase;
float density, squared_slopes = 0;
// Of the solid ghosts alone: their weighted velocities with the sum of the weights, and their slopes.
vec4 solid_flow = vec4(0);
vec3 solid_slopes = vec3(0);

void meet(Neighbour other) {
    float weight = other.volume * kernel_weight(other.distance), slope = other.volume * kernel_slope(other.distance);
    vec3 gradient = slope * other.offset, motion = motions[other.place].xyz;
    density += weight, slopes += gradient, shear += shear_weight(phase, other) * (sticking(other, motion) - velocity);
    if (other.is_solid) {
        solid_flow += weight * vec4(motion, 1), solid_slopes += gradient;
    } else {
        squared_slopes += dot(gradient, gradient);
        smoothing += weight * (other.mirror * motion - velocity);
    }
}

void each_particle(uint index, uint place) {
    velocity = motions[place].xyz, phase = phase_of(index);
    density = samples[place].w * kernel_weight(0) + (air.length() > 0 ? air[index] : 0);
    meet_neighbours(index, place);
    // A ghost moves with its solid along the normal, and slips with the liquid across it.
    vec3 normal = solid_slopes / max(length(solid_slopes), 1e-9);
    smoothing += normal * dot(normal, solid_flow.xyz - solid_flow.w * velocity);
    sums[place] = vec2(density, dot(slopes, slopes) + squared_slopes);
    // Only what the liquid's own viscosity leaves of the noise needs XSPH.
    float rate = max(xsph * speed_scales.reference / space.spacing - phase.y * diffusion / XSPH_DIFFUSION, 0);
    vec3 viscous = rate * smoothing + explicit_share * diffusion * shear;
    accelerations[index] = vec4(clock.gravity + viscous, 0);
}
