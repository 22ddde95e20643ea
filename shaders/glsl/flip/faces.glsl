// A slot's velocities are those through its three faces, and in w a bit for each that is known.
#ifndef FACES_GLSL
#define FACES_GLSL

bvec3 known_of(vec4 faces) {
    return notEqual(uvec3(faces.w) & uvec3(1, 2, 4), uvec3(0));
}

vec4 with_known(vec3 velocities, bvec3 is_known) {
    return vec4(velocities, dot(vec3(is_known), vec3(1, 2, 4)));
}

// A vector of what each of a cell's three low or high neighbours holds for its own axis.
#define ACROSS(array, cell, side) vec3( \
    array[grid_slot(cell + side * AXES[0])].x, \
    array[grid_slot(cell + side * AXES[1])].y, \
    array[grid_slot(cell + side * AXES[2])].z)

#endif
