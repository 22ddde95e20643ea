// One invocation finds a triangle's strains and tensions along its weft, along its warp, and in shear.
#version 450
#include <passflow/each.glsl>
#include "fabric.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Roundings { vec4 roundings[]; };
writeonly buffer Stresses { mat2x4 stresses[]; };

void each(uint index) {
    Triangle triangle = triangles[index];
    mat2x3 f = deformation_of(triangle, SIDES(triangle, positions) + SIDES(triangle, roundings));
    Modes modes = modes_of(triangle);
    vec3 strain = strain_of(f), stretch = vec3(length(f[0]), length(f[1]), 1);
    vec3 tension = modes.measures * respond(modes, strain).stress * stretch;
    stresses[index] = mat2x4(vec4(stretch.xy - 1, strain.z, 0), vec4(tension, 0));
}
