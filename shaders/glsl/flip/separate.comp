// One invocation moves a particle of a mixture as a droplet would slip through the rest. The grid has one velocity
// in a cell, and would leave an emulsion for ever. This is the drift-flux model.
#version 450
#include <passflow/each.glsl>
#include <passflow/mac_grid.glsl>
#include "../liquid/phases.glsl"
#include "../liquid/slip.glsl"
#include "../stepping/clock.glsl"
#include "blend.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Before { vec4 before[]; };
readonly buffer After { vec4 after[]; };
buffer Positions { vec4 positions[]; };
// `contrast` is the range of the densities, over the least.
layout(push_constant) uniform Constants { float spacing; float contrast; float viscosity; };

// In spacings: less than a particle keeps from solids.
const float LONGEST = 0.3;

#define CHANGE(slot) (after[slot][axis] - before[slot][axis])

void each(uint i) {
    vec3 place = grid_place(positions[i].xyz), pull = clock.gravity, sums = vec3(0);
    for (int axis = 0; axis < 3; axis++) {
        Stencil faces = face_stencil(place, axis);
        pull[axis] -= interpolate(faces, SAMPLES(faces, CHANGE)).w / clock.kick;
    }
    Stencil cells = centre_stencil(place);
    mat2x4 weights = stencil_weights(cells);
    for (int k = 0; k < 4; k++) sums += weights[0][k] * blend_in(cells.low[k]) + weights[1][k] * blend_in(cells.high[k]);
    vec2 around = mean_phase(sums);
    float speed = slip_speed(contrast / around.x * length(pull), grid.cell_size, viscosity * around.y);
    // Only one that is among strangers slips, or else a gap would open between two layers.
    float excess = (phases[i].x - around.x) / contrast;
    float shift = sign(excess) * min(smoothstep(0.45, 0.8, abs(excess)) * speed * clock.step, LONGEST * spacing);
    positions[i].xyz += shift * pull / max(length(pull), 1e-20);
}
