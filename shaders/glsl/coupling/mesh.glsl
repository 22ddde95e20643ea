// The solids' triangles, whose vertices go from their places along their paths in a substep.
#include "mover.glsl"

struct MoverTriangle { uvec3 corners; uint solid; };

// The box that the particles stay in, the distance between them, and a mask of all the solids' thicknesses.
uniform SurfaceScale { vec3 low; float spacing; vec3 high; uint thicknesses; } surface_scale;
readonly buffer SurfaceTriangles { MoverTriangle surface_triangles[]; };
readonly buffer SurfaceVertices { MoverVertex surface_vertices[]; };
readonly buffer SurfacePlaces { vec4 surface_places[]; };
readonly buffer SurfacePaths { vec4 surface_paths[]; };

mat3 corners_of(uint triangle, float share) {
    mat3 corners;
    for (int k = 0; k < 3; k++) {
        uint at = surface_triangles[triangle].corners[k];
        corners[k] = (surface_places[at] + share * surface_paths[at]).xyz;
    }
    return corners;
}

vec3 face_of(mat3 corners) {
    vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    return length(normal) > 1e-18 ? normalize(normal) : vec3(0, 1, 0);
}
