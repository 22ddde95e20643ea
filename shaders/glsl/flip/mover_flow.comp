// One invocation finds the velocity of the nearest solid at a slot's faces.
#version 450
#include <passflow/each_slot.glsl>
#include <passflow/surface.glsl>

readonly buffer Sites { Site sites[]; };
readonly buffer SolidFlow { vec4 solid_flow[]; };
writeonly buffer Merged { vec4 merged[]; };

void each(ivec3 cell, uint slot) {
    vec3 between_faces = grid.origin + grid.cell_size * (cell + 1.0 / 3);
    merged[slot] = is_found(sites[slot]) ? vec4(surface_velocity(sites[slot], between_faces), 0) : solid_flow[slot];
}
