// A tag ties a particle to the movers that it is near: their crowd.
#include <passflow/surface.glsl>

struct Tag { Site site; float weight; };
