// One invocation pushes a solid where no particle reaches it.
#version 450
#include "probe.glsl"
#include "../liquid/gap_pressure.glsl"
