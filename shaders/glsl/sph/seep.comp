// One invocation pushes a solid where no particle reaches it.
#version 450
#include "probe.glsl"
#include "../liquid/push_seeps.glsl"
