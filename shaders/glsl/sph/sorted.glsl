// The `main` of a kernel that runs over the sorted particles, and needs no neighbours.
#include <passflow/neighbours.glsl>
#include "places.glsl"

void visit(uint, vec3) {}
