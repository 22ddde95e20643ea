// One invocation applies a scene's own force or constraint to a particle. Its code follows this.
#version 450
#include <passflow/each.glsl>
#include "clock.glsl"

struct Particle {
    uint index;
    vec3 position;
    vec3 velocity;
    float mass;
    float time;
    float time_step;
};

readonly buffer PassflowClock { Clock passflow_clock; };
// The times at which the frame starts and ends.
uniform PassflowTimes { vec2 passflow_times; };
readonly buffer PassflowPositions { vec4 passflow_positions[]; };
readonly buffer PassflowVelocities { vec4 passflow_velocities[]; };
// Zero for a pinned particle.
readonly buffer PassflowMasses { float passflow_masses[]; };
readonly buffer PassflowLive { vec4 passflow_live[]; };
// The forces, or the displacements.
buffer PassflowTarget { vec4 passflow_target[]; };

#ifdef CONSTRAINT
vec3 constrain(Particle particle);
#else
vec3 force(Particle particle);
#endif

void each(uint i) {
    if (passflow_masses[i] == 0) return;
    float time = mix(passflow_times.x, passflow_times.y, passflow_clock.end), h = passflow_clock.step;
    Particle particle =
        Particle(i, passflow_positions[i].xyz, passflow_velocities[i].xyz, passflow_masses[i], time, h);
#ifdef CONSTRAINT
    particle.position += passflow_target[i].xyz;
    particle.velocity = passflow_target[i].xyz / h;
    passflow_target[i].xyz += constrain(particle) - particle.position;
#else
    passflow_target[i].xyz += force(particle);
#endif
}
