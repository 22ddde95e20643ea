// Eliminates a rider through its manifold, whose points go on pressing, sticking and sliding as they now do.
// Declare `bodies`, `manifolds` and `motions` first.
#include "load.glsl"

// About the rider's centre: the inertia that its support feels, and the impulse that the rider lacks to follow that.
struct Elimination { Spatial inertia; Motion impulse; };

// Holds the rider in one more `direction`, along which it has a `lack` of speed, and the contact a `compliance`.
void hold(inout Elimination held, Spatial mobility, Motion direction, float lack, float compliance) {
    Motion alone = times(mobility, direction), impulse = direction;
    add(impulse, times(held.inertia, alone), -1);
    float softness = dot_of(alone, impulse) + compliance;
    // It is held so already, but for rounding.
    if (softness < 1e-5 * dot_of(alone, direction)) return;
    add(held.impulse, impulse, (lack - dot_of(alone, held.impulse)) / softness);
    add_square(held.inertia, impulse, 1 / softness);
}

// Each point after the first adds a couple, since under a tall load their own directions would be almost the same.
Elimination eliminated(uint rider, Load load, uint index) {
    uint body = manifolds[index].body, other = manifolds[index].other, pressed = 0, stuck = 0;
    vec3 between = bodies[body].position - bodies[other].position, normal = manifolds[index].normal;
    vec3 tangent = any_perpendicular(normal), offset = rider == body ? vec3(0) : between, first_arm;
    float sense = rider == body ? 1 : -1, first_lack;
    Spatial mobility = inverse_of(load.inertia);
    Elimination held = Elimination(NO_SPATIAL, STILL);
    for (uint i = 0; i < manifolds[index].count; i++) {
        Point point = manifolds[index].points[i];
        if (dot(point.impulse, normal) <= 0) continue;
        vec3 lack = sense * (point.target * normal - relative_velocity(motions[body], motions[other], point.arm, between));
        vec3 arm = point.arm + offset, across = cross(normal, point.impulse);
        if (pressed++ == 0) {
            first_arm = arm, first_lack = dot(lack, normal);
            hold(held, mobility, impulse_at(normal, arm), first_lack, 0);
        } else if (pressed <= 3) {
            hold(held, mobility, Motion(vec3(0), cross(arm - first_arm, normal)), dot(lack, normal) - first_lack, 0);
        }
        if (load.is_reversed == 0 && !is_stuck(point.impulse, normal, manifolds[index].friction)) {
            // Sliding friction keeps its size, and turns with the slip.
            float shear = length(across);
            if (shear > 0) hold(held, mobility, impulse_at(across / shear, arm), dot(lack, across) / shear, length(cross(lack, normal)) / shear);
        } else if (stuck++ == 0) {
            hold(held, mobility, impulse_at(tangent, arm), dot(lack, tangent), 0);
            hold(held, mobility, impulse_at(cross(normal, tangent), arm), dot(lack, cross(normal, tangent)), 0);
        } else if (stuck == 2) {
            hold(held, mobility, Motion(vec3(0), normal), sense * dot(motions[other].angular - motions[body].angular, normal), 0);
        }
    }
    return held;
}
