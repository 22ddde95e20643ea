// The colliders, and a vertex's step as each of them sees it.
#include "../stepping/clock.glsl"
#include "../stepping/travel.glsl"
#include "shapes.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Travels { Travel travels[]; };

// In the collider's own frame.
struct Passage {
    vec3 start;
    // Where the vertex ends if it does not move, and if it does.
    vec3 staying;
    vec3 end;
    // The collider's rotation at the end.
    vec4 rotation;
};

Passage passage_by(uint index, vec3 position, vec3 displacement) {
    Pose before = pose_at(travels[index], clock.start), after = pose_at(travels[index], clock.end);
    vec3 end = to_local(after, position + displacement);
    return Passage(to_local(before, position), to_local(after, position), end, after.rotation);
}
