// One invocation finds the longest substep that the speeds allow.
#version 450
#include <passflow/each.glsl>

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer TopSpeed { float top_speed; };
readonly buffer SolidSpeed { float solid_speed; };
readonly buffer MoverSpeed { float mover_speed; };
writeonly buffer Longest { float longest; };
// `tension` is the surface's, over the density.
layout(push_constant) uniform Constants { float cell_size; float cfl; float tension; };

void each(uint) {
    float by_flow = max(top_speed / cfl, max(solid_speed, mover_speed)) / cell_size;
    // The shortest waves on the surface would grow in longer steps.
    float by_waves = 1.25 * sqrt((length(timing.gravity) + 3 * tension / (cell_size * cell_size)) / cell_size);
    longest = 1 / max(length(vec2(by_flow, by_waves)), 1e-9);
}
