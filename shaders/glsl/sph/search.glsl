// Finds a particle's neighbours, and their images in the walls, as they were when the grid was
// built. Each is an entry: its place, then two bits for each axis's wall, and whether it is solid.
#define GRID_POINT_NAME(place) place
#include <passflow/neighbours.glsl>
#include "places.glsl"

// A particle's list is its count, and then its entries if they all fit.
const uint ROW = 52;
const uint PLACE_MASK = (1u << 24) - 1, SOLID = 1u << 31;
const uvec3 WALL_SHIFTS = uvec3(24, 26, 28);

uvec3 walls_of(uint entry) {
    return (uvec3(entry) >> WALL_SHIFTS) & 3;
}

void passflow_found(uint entry);

uint searcher;
vec3 search_centre;

// An image is never nearer than its sample, so only those of neighbours need a test.
void visit(uint place, vec3 offset) {
    uint entry = place | (grid_points[place].index < space.capacity ? 0 : SOLID);
    float radius = grid_scale.radius;
    FOR_WALLS(sides, search_centre, radius) {
        uvec3 walls = walls_on(sides), bits = walls << WALL_SHIFTS;
        vec3 to_image = image_of(search_centre + offset, walls) - search_centre;
        uint image = entry | bits.x | bits.y | bits.z;
        if (image != searcher && dot(to_image, to_image) <= radius * radius) passflow_found(image);
    }
}

void search(uint place) {
    searcher = place, search_centre = grid_points[place].position;
    visit_neighbours(search_centre);
}
