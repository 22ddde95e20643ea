// One invocation closes a record of a fault, so that a replay of the same pass cannot change it.
#version 450
#include <passflow/each.glsl>
#include <passflow/../check/record.glsl>

void each(uint) {
    passflow_check_record[PASSFLOW_IS_SEALED] = passflow_check_record[PASSFLOW_INSPECTION];
}
