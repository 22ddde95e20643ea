// In a mixture: each particle's density and kinematic viscosity, over those that the solver has. Else it is empty.
#ifndef PHASES_GLSL
#define PHASES_GLSL

readonly buffer Phases { vec2 phases[]; };

vec2 phase_of(uint index) {
    return index < phases.length() ? phases[index] : vec2(1);
}

#endif
