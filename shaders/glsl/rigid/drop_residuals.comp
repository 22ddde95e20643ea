// One invocation lets a body feel its velocity residual, if its island takes more rounds. Those then solve the true problem.
#version 450
#include <passflow/each.glsl>
#include "body.glsl"
#include "rounds.glsl"
#include "structure.glsl"

readonly buffer Structures { Structure structures[]; };
buffer VelocityResiduals { Motion velocity_residuals[]; };
buffer Motions { Motion motions[]; };

void each(uint body) {
    if (rounds[roots[body]] <= done || !is_masonry(structures[roots[body]])) return;
    add(motions[body], velocity_residuals[body], 1);
    velocity_residuals[body] = STILL;
}
