// One invocation gives one of an element's points its present rest shape. The deformation is then the elastic one
// after the active one, as in the active strain model of muscle.
#version 450
#include <passflow/each.glsl>
#include "tet.glsl"

// How far each vertex's rest position is from where it was made.
readonly buffer RestShifts { vec4 rest_shifts[]; };
readonly buffer MuscleOf { uint muscle_of[]; };
// The direction of each muscle's fibres, and in `w` the share by which they shorten. The first is idle.
readonly buffer Muscles { vec4 muscles[]; };
writeonly buffer Actuated { Tet actuated[]; };

void each(uint index) {
    Tet tet = tets[index];
    vec4 muscle = muscles[muscle_of[index / POINTS]];
    // It keeps its volume.
    float along = 1 - muscle.w, across = inversesqrt(along);
    mat3 fibres = muscle.w == 0 ? mat3(1) : mat3(across) + (along - across) * outerProduct(muscle.xyz, muscle.xyz);
    mat3 shape = (mat3(1) + GRADIENT(tet, rest_shifts)) * fibres, gradients = transpose(inverse(shape)) * shape_gradients(tet);
    actuated[index].gradient1 = gradients[0], actuated[index].gradient2 = gradients[1], actuated[index].gradient3 = gradients[2];
    actuated[index].volume = tet.volume * determinant(shape);
}
