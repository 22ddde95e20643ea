// One invocation adds the pressure's share to a particle's acceleration.
#version 450
#include <passflow/sph.glsl>
#include "../liquid/phases.glsl"

readonly buffer Loads { float loads[]; };
readonly buffer Before { vec4 before[]; };
writeonly buffer After { vec4 after[]; };
#ifdef PREDICTS
#include "forecast.glsl"
buffer Predicted { vec4 predicted[]; };
#endif

float load;
vec3 gradient = vec3(0);

void meet(Neighbour other) {
    float pair = load + (other.is_solid ? load : loads[other.place]);
    gradient += pair * other.volume * kernel_slope(other.distance) * other.offset;
}

void each_particle(uint index, uint place) {
    load = loads[place];
    meet_neighbours(index, place);
    vec3 acceleration = before[index].xyz - gradient / (space.spacing * phase_of(index).x);
    after[index] = vec4(acceleration, 0);
#ifdef PREDICTS
    predicted[place] = forecast(place, acceleration);
#endif
}
