// One workgroup sums, over a block of triangles, the nonlinear rise in energy at each trial length.
#version 450
#include "../implicit/line_search.glsl"
#include "../ops/reduce.glsl"
#include "../stepping/clock.glsl"
#include "bend.glsl"
#include "fabric.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Displacement { vec4 displacement[]; };
readonly buffer Direction { vec4 direction[]; };
readonly buffer CornerForces { vec4 corner_forces[]; };

vec4 term(uint index) {
    Triangle triangle = triangles[index];
    Bend bend = bends[index];
    Modes modes = modes_of(triangle);
    mat2x3 start = SIDES(triangle, positions), moved = SIDES(triangle, displacement), turn = SIDES(triangle, direction);
    mat3 tips = TIPS(triangle, bend, positions) + TIPS(triangle, bend, displacement);
    mat3 tip_turn = TIPS(triangle, bend, direction);
    mat2x3 f = deformation_of(triangle, start), change = deformation_of(triangle, moved);
    vec3 growth = strain_change(f, change), strain = strain_of(f) + growth;
    vec3 stretching = respond(modes, strain, growth, clock.step).energy;
    vec3 angles = angles_of(bend, start + moved, tips);
    float work = dot(corner_forces[3 * index + 1].xyz, turn[0]) + dot(corner_forces[3 * index + 2].xyz, turn[1]);

    vec4 lengths = trial_lengths(), rises = lengths * work;
    for (uint trial = 0; trial < 4; trial++) {
        float s = lengths[trial];
        vec3 more = strain_change(f + change, deformation_of(triangle, s * turn));
        rises[trial] += triangle.area * dot(respond(modes, strain + more, growth + more, clock.step).energy - stretching, vec3(1));
        // An angle jumps where a fold closes right through itself, and the search would stall there.
        vec3 turned = angles_of(bend, start + moved + s * turn, tips + s * tip_turn) - angles;
        turned -= TURN * round(turned / TURN);
        rises[trial] += dot(turned, moments_of(bend, angles + turned / 2));
    }
    return rises;
}
