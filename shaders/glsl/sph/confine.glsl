// Keeps a particle out of the colliders and within the walls.
#define ONLY_NEAR
#include "../liquid/drag.glsl"
#include "../liquid/solids.glsl"
#include "space.glsl"

// A solid is felt from this many spacings away.
const float REACH = 1.5;

vec3 within_domain(vec3 position, inout vec3 velocity) {
    vec3 point = to_space(position), kept = within_walls(point);
    velocity = mix(velocity, vec3(0), greaterThan(velocity * (point - kept), vec3(0)));
    return mix(space.origin + kept * space.spacing, position, equal(kept, point));
}

// The collider that `confine` has stopped a particle at, and the velocity that this took from it.
uint stopper = 0;
vec3 stopped = vec3(0);

// Puts `position` back as of that `share` of the frame, and stops its `velocity` into the solid.
// `drag` is as for `wall_drag`. Returns how deep it was, in spacings.
float confine(inout vec3 position, inout vec3 velocity, float share, float drag) {
    Nearest solid = nearest_solid(position, REACH * space.spacing, share, ALL_SOLIDS);
    float gap = solid.distance / space.spacing;
    vec3 braking = wall_drag(velocity - solid.velocity, solid.normal, gap, drag);
    if (gap < CLEARANCE) {
        position += (CLEARANCE - gap) * space.spacing * solid.normal;
        stopper = solid.collider, stopped = solid.normal * min(dot(velocity - solid.velocity, solid.normal), 0);
        velocity -= stopped;
    }
    vec3 point = to_space(position), gaps = min(point, space.extent - point);
    for (int axis = 0; axis < 3; axis++) {
        vec3 loss = wall_drag(velocity, mat3(1)[axis], gaps[axis], drag);
        if (dot(loss, loss) > dot(braking, braking)) braking = loss;
    }
    velocity -= braking;
    position = within_domain(position, velocity);
    return -min(gap, min(gaps.x, min(gaps.y, gaps.z)));
}
