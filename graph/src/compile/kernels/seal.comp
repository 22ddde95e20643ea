// One invocation closes a record of a fault, so that a replay of the same pass cannot change it.
#version 450
#include <passflow/each.glsl>

buffer Fault { uint is_sealed; uint inspection; } fault;

void each(uint) {
    fault.is_sealed = fault.inspection;
}
