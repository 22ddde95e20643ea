// The pressure at a point, from the cells of liquid around it. Where some are
// missing, as beside a wall or the surface, it goes on from the rest as it would at rest.
#include <passflow/mac_grid.glsl>
#include "../stepping/clock.glsl"
#include "surface.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Pressures { float pressures[]; };
layout(push_constant) uniform Constants { float density; };

float pressure_at(vec3 point) {
    vec3 place = grid_place(point), centre = vec3(0);
    float pressure = 0, wet = 0, distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        ivec3 cell = ivec3(floor(place - 0.5)) + ((ivec3(corner) >> ivec3(0, 1, 2)) & 1);
        vec3 weights = max(1 - abs(place - 0.5 - cell), 1e-6);
        uint slot = grid_slot(cell);
        float weight = grid_has(cell) && openings[slot].w > 0 ? weights.x * weights.y * weights.z : 0;
        distance += weight * distances[slot];
        if (is_liquid(slot)) pressure += weight * pressures[slot], centre += weight * (cell + 0.5), wet += weight;
    }
    return distance < 0 ? pressure / wet + density * grid.cell_size * dot(clock.gravity, place - centre / wet) : 0;
}
