// One invocation sums the volume and the momentum of the particles in a slot's list, and adds them to
// the faces around. The sums are whole numbers, so the order of a list does not matter.
#version 450
#extension GL_EXT_control_flow_attributes : require
#include <passflow/each_slot.glsl>
#include "sums.glsl"

// As in `bin.comp`.
readonly buffer Heads { uint heads[]; };
readonly buffer Links { uint links[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer TopSpeed { float top_speed; };
#ifdef AFFINE
// Each component's gradient per cell.
readonly buffer Gradients { vec4 gradients[][3]; };
#endif
buffer Volumes { int volumes[][3]; };
buffer Momenta { int momenta[][3]; };

// Terms are rounded to so many steps of the fixed point: more than one only for large particles.
layout(constant_id = 0) const int UNIT = 1;
// Adding this rounds a term of up to 2²² units, and leaves it in the float's low bits.
#define BIAS (ROUNDING_BIAS * UNIT)

// For a list's faces of one axis: three layers along it, of four faces each.
struct Sums { ivec4 volumes[3]; ivec4 momenta[3]; };

// Turns a vector so that `axis` comes first.
#define FROM(axis, vector) (axis == 0 ? (vector).xyz : axis == 1 ? (vector).yzx : (vector).zxy)

// A particle is `along` cells beyond the first layer, and `across` beyond the first face of each.
void add(inout Sums sums, float along, vec2 across, float volume, float speed, vec3 gradient) {
    vec2 to = across, from = 1 - to;
    vec4 volumes = volume * vec4(from.x, to.x, from.x, to.x) * vec4(from.yy, to.yy);
    vec4 speeds = speed - dot(gradient, vec3(along, across)) + vec4(0, gradient.yz, gradient.y + gradient.z);
    [[unroll]] for (int layer = 0; layer < 3; layer++) {
        precise vec4 biased = volumes * max(1 - abs(along - layer), 0) + BIAS, rounded = biased - BIAS;
        sums.volumes[layer] += floatBitsToInt(biased);
        // Weighting by the rounded volume keeps a uniform flow exact on faces that get very little.
        precise vec4 momentum = rounded * (speeds + layer * gradient.x) + BIAS;
        sums.momenta[layer] += floatBitsToInt(momentum);
    }
}

// Each of the `terms` of a sum has brought the bias along.
void deliver(Sums sums, int terms, uint slot, uvec3 strides, int axis) {
    uvec4 slots = slot + uvec4(0, strides.yz, strides.y + strides.z);
    int excess = terms * floatBitsToInt(BIAS);
    [[unroll]] for (int layer = 0; layer < 3; layer++) {
        ivec4 volume = (sums.volumes[layer] - excess) * UNIT, momentum = (sums.momenta[layer] - excess) * UNIT;
        // A grid that is one cell thick has no third layer.
        uvec4 faces = slots + min(layer, grid.cells[axis]) * strides.x;
        [[unroll]] for (int k = 0; k < 4; k++) {
            atomicAdd(volumes[faces[k]][axis], volume[k]);
            atomicAdd(momenta[faces[k]][axis], momentum[k]);
        }
    }
}

void each(ivec3 cell, uint slot) {
    uint link = heads[slot];
    if (link == 0) return;
    float per_speed = VOLUME_RANGE / momentum_range(top_speed), per_volume = cells_in(FIXED_POINT_STEPS / VOLUME_RANGE);
    vec3 origin = grid.origin, cells = grid.cells;
    float per_metre = 1 / grid.cell_size;
    const ivec4 NONE[3] = ivec4[](ivec4(0), ivec4(0), ivec4(0));
    Sums sums[3] = Sums[](Sums(NONE, NONE), Sums(NONE, NONE), Sums(NONE, NONE));
    int terms = 0;
    // Not a do loop, after which SwiftShader gives the lanes that left first the wrong sums.
    for (; link != 0; terms++) {
        uint i = link - 1;
        link = links[i];
        vec4 position = positions[i];
        vec3 place = (position.xyz - origin) * per_metre, speed = velocities[i].xyz * per_speed;
        vec3 along = clamp(place, vec3(0), cells) - cell, across = clamp(clamp(place, vec3(0.5), cells - 0.5) - 0.5 - cell, 0, 1);
        [[unroll]] for (int axis = 0; axis < 3; axis++) {
            vec3 gradient = vec3(0);
#ifdef AFFINE
            gradient = gradients[i][axis].xyz * per_speed;
#endif
            add(sums[axis], along[axis], FROM(axis, across).yz, position.w * per_volume, speed[axis], FROM(axis, gradient));
        }
    }
    uvec3 strides = uvec3(1, grid.cells.x + 1, (grid.cells.x + 1) * (grid.cells.y + 1));
    [[unroll]] for (int axis = 0; axis < 3; axis++) deliver(sums[axis], terms, slot, FROM(axis, strides), axis);
}
