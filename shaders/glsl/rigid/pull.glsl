// Declare `clock` first.
#include "lists.glsl"

readonly buffer Heights { uint heights[]; };

// The acceleration with which gravity draws a manifold's sides together. One that stands on a stack does not fall.
float pull_of(Manifold manifold) {
    float fall = -dot(clock.gravity, manifold.normal);
    return is_collider(manifold.other) ? fall : fall * (float(heights[manifold.other] > 0) - float(heights[manifold.body] > 0));
}
