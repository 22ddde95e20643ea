// One invocation samples the colliders around a slot's corner.
#version 450
#include <passflow/each_slot.glsl>
#include "../liquid/solids.glsl"
#include "skin.glsl"
#include "subcells.glsl"

// The nearest collider's velocity, and the distance from the nearest thick one in cells.
writeonly buffer Solids { vec4 solids[]; };
// The normal of the nearest thin one, and the distance from that. Empty if there are none.
writeonly buffer Thin { vec4 thin[]; };
// The open share of each subcell, in a byte.
writeonly buffer Subcells { uvec2 subcells[]; };
buffer Speed { uint speed; };

const float REACH = 4;

Nearest nearest_at(vec3 place, float reach, uint mask) {
    Nearest nearest = nearest_solid(grid.origin + grid.cell_size * place, reach * grid.cell_size, next_start(clock), mask);
    nearest.distance /= grid.cell_size;
    return nearest;
}

vec4 solid_at(vec3 place, float reach, uint mask) {
    Nearest nearest = nearest_at(place, reach, mask);
    return vec4(nearest.normal, nearest.distance);
}

void each(ivec3 cell, uint slot) {
    Nearest of_thick = nearest_at(cell, REACH, THICK_SOLIDS), of_thin = nearest_at(cell, REACH, THIN_SOLIDS);
    Nearest nearest = of_thin.distance < of_thick.distance ? of_thin : of_thick;
    vec4 wall = vec4(of_thin.normal, of_thin.distance);
    solids[slot] = vec4(nearest.velocity, of_thick.distance - SKIN);
    if (thin.length() > 0) thin[slot] = wall;
    if (abs(nearest.distance) < 1) atomicMax(speed, floatBitsToUint(length(nearest.velocity)));

    mat2x4 open = take_room(cell, mat2x4(vec4(1), vec4(1)), vec4(of_thick.normal, of_thick.distance), wall);
    subcells[slot] = uvec2(packUnorm4x8(open[0]), packUnorm4x8(open[1]));
    close_faces(cell, slot, wall);
}
