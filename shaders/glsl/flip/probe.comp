// One invocation reads the pressure at a probe.
#version 450
#include "probe.glsl"
#include "../liquid/read_probe.glsl"
