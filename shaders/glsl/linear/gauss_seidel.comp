// One invocation relaxes a row of one colour, in place.
#version 450

buffer X { Value x[]; };
layout(push_constant) uniform Constants { uint first_place; uint later_are_zero; };
#include "relax.glsl"

void main() {
    Row row = row_or_none(first_place + passflow_row_index());
    Value change = correction(row, later_are_zero != 0 ? row.earlier_end : row.end);
    if (passflow_row_index() < pass_count()) x[row.index] += change;
}
