// A rigid body as four point masses. A mat4 holds a vector for each.
#include "../body.glsl"

// From the centre of mass, and in w their mass.
readonly buffer Arms { mat4 arms[]; };

// Takes a shift and a turn to a force and a torque. `mixed` takes the turn to the force.
struct Resistance { mat3 linear; mat3 mixed; mat3 angular; };

void add_spring(inout Resistance sum, mat3 spring, vec3 arm) {
    mat3 lever = cross_matrix(arm);
    sum.linear += spring, sum.mixed -= spring * lever, sum.angular -= lever * spring * lever;
}

Mobility mobility_of(mat4 corners) {
    mat3 inertia = mat3(0);
    for (int i = 0; i < 4; i++) inertia += corners[i].w * point_inertia(corners[i].xyz);
    return Mobility(0.25 / corners[0].w, inverse_of_inertia(inertia));
}

Motion resultant_of(mat4 corners, mat4 forces) {
    Motion sum = STILL;
    for (int i = 0; i < 4; i++) add(sum, impulse_at(forces[i].xyz, corners[i].xyz), 1);
    return sum;
}

// The rigid motion with the momentum of these `moves`.
Motion fitted_to(mat4 corners, mat4 moves) {
    return response_to(mobility_of(corners), resultant_of(corners, moves * corners[0].w));
}

mat4 moves_of(mat4 corners, Motion motion) {
    mat4 moves;
    for (int i = 0; i < 4; i++) moves[i] = vec4(velocity_at(motion, corners[i].xyz), 0);
    return moves;
}

// Forces on the corners that come to this `resultant`.
mat4 spread_over(mat4 corners, Motion resultant) {
    return moves_of(corners, response_to(mobility_of(corners), resultant)) * corners[0].w;
}
