// Where the particles and the solid ghosts are, as the next substep starts.
#include "../stepping/clock.glsl"
#include "../stepping/travel.glsl"
#include "ghost.glsl"
#include "space.glsl"

// Whether the count changes. Only so many places are then in use as there are samples.
layout(constant_id = 0) const bool IS_COUNTED = false;

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer ClockBlock { Clock clock; };
readonly buffer Travels { Travel travels[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Count { uint count; };
readonly buffer Ghosts { Ghost ghosts[]; };

// The position and the volume. The `velocity` is in m/s.
vec4 sample_of(uint index, out vec3 velocity) {
    if (index < space.capacity) {
        velocity = velocities[index].xyz;
        float volume = positions[index].w / space.spacing / space.spacing / space.spacing;
        return vec4(to_space(positions[index].xyz), index < count ? volume : 0);
    }
    Ghost ghost = ghosts[index - space.capacity];
    Pose pose = pose_at(travels[ghost.collider], next_start(clock));
    vec3 arm = quaternion_rotate(pose.rotation, ghost.position), point = to_space(pose.position + arm);
    velocity = motion_at(travels[ghost.collider], arm) / timing.frame_time;
    // It fades as it crosses a wall, where its image takes its place.
    vec3 inside = clamp(2 * min(point, space.extent - point) + 0.5, 0, 1);
    return vec4(point, ghost.volume * inside.x * inside.y * inside.z);
}
