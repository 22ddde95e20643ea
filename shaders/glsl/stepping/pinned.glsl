// The pinned vertices, and the motions of their pins.
#include "travel.glsl"

// `arm` runs from the pin's centre to the vertex.
struct Pinned { vec3 start; uint vertex; vec3 arm; uint pin; };

readonly buffer Travels { Travel travels[]; };
readonly buffer PinnedBlock { Pinned pinned[]; };
