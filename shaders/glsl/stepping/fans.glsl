// A pressure inside a surface, whose energy is minus that times the volume.

uniform Pressure { float pressure; };
// For each free vertex, the far side of each triangle around it.
readonly buffer FanStarts { uint fan_starts[]; };
readonly buffer Fans { uvec2 fans[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Displacement { vec4 displacement[]; };

#define SIDES(field, vertex, far) mat2x3(field[far.x].xyz - field[vertex].xyz, field[far.y].xyz - field[vertex].xyz)

mat2x3 sides_at(uint vertex, uvec2 far) {
    return SIDES(positions, vertex, far) + SIDES(displacement, vertex, far);
}
