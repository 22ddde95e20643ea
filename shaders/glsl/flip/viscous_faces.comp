// One invocation finds how much liquid a slot's faces hold, and how the solids beside them shear it.
#version 450
#include <passflow/each_slot.glsl>
#include "../liquid/fullness.glsl"
#include "../liquid/nozzle.glsl"
#include "../stepping/clock.glsl"
#include "blend.glsl"
#include "viscous_faces.glsl"

readonly buffer ClockBlock { Clock clock; };
// In kg.
readonly buffer Masses { vec4 masses[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Openings { vec4 openings[]; };
// These two are as in `sample_solids.comp`.
readonly buffer Solids { vec4 solids[]; };
readonly buffer Thin { vec4 thin[]; };
readonly buffer SolidFlow { vec4 solid_flow[]; };
readonly buffer Nozzles { Nozzle nozzles[]; };
readonly buffer Mouths { Mouth mouths[]; };
writeonly buffer Faces { ViscousFaces faces[]; };
// `viscosity` is kinematic, in m²/s.
layout(push_constant) uniform Constants { float viscosity; float cell_mass; };

// Under this share of a cell, a face's velocity is mostly rounding.
const float LEAST_MASS = 2e-3;
// In cells.
const float LEAST_GAP = 0.1;
// What a nozzle's pipe would give.
const float NOZZLE_GRIP = 20;

#define GAP(slot) solids[slot].w

// The normal of the collider that is nearest to a face, and the distance from it.
vec4 collider_at(ivec3 cell, int axis) {
    vec3 place = cell + 0.5 * (1 - AXES[axis]);
    Stencil corners = corner_stencil(place);
    vec4 thick = interpolate(corners, SAMPLES(corners, GAP)), wall = vec4(0, 0, 0, -1e9);
    thick.xyz /= max(length(thick.xyz), 1e-6);
    if (thin.length() == 0) return thick;
    for (int corner = 0; corner < 4; corner++) {
        ivec3 at = cell + corner % 2 * AXES[(axis + 1) % 3] + corner / 2 * AXES[(axis + 2) % 3];
        vec4 plane = thin[grid_slot(at)];
        plane.w += dot(plane.xyz, place - at);
        if (plane.w > wall.w) wall = plane;
    }
    return wall.w < thick.w ? wall : thick;
}

// The velocity of a nozzle that is pouring through this `place`, with a `w` of one.
vec4 nozzle_at(vec3 place) {
    for (uint index = 0; index < nozzles.length(); index++) {
        Nozzle nozzle = nozzles[index];
        bool pours = clock.time > nozzle.start && clock.time < nozzle.stop;
        if (pours && is_in_mouth(mouths[index], grid.origin + grid.cell_size * place, grid.cell_size)) return vec4(nozzle.velocity, 1);
    }
    return vec4(0);
}

void each(ivec3 cell, uint slot) {
    ViscousFaces own = ViscousFaces(vec4(0), vec3(0), 0, vec4(0), vec4(0));
    for (int axis = 0; axis < 3; axis++) {
        float mass = masses[slot][axis] / cell_mass;
        if (mass < LEAST_MASS || openings[slot][axis] == 0) continue;
        vec3 place = cell + 0.5 * (1 - AXES[axis]);
        vec4 collider = collider_at(cell, axis), nozzle = nozzle_at(place);
        // The velocity falls to a solid's where that is, and not at the next face.
        float of_walls = 0, of_collider = 0;
        for (int way = 0; way < 6; way++) {
            int along = way / 2;
            bool is_high = way % 2 == 1;
            float to_wall = is_high ? grid.extent[along] - place[along] : place[along], toward = collider[along] * (is_high ? -1 : 1);
            bool meets_collider = collider.w <= max(toward, 0) && collider.w <= to_wall * max(toward, 0);
            if (meets_collider) of_collider += max(toward, 0) / max(collider.w, LEAST_GAP);
            else if (to_wall <= 1) of_walls += 1 / max(to_wall, LEAST_GAP);
            if (meets_collider || to_wall <= 1) own.walls |= wall_bit(axis, along, is_high);
        }
        float rate = min(mass / max(fullness_at(-collider.w), 0.1), 1) * viscosity * clock.kick / (grid.cell_size * grid.cell_size);
        vec2 phase = phase_at_face(cell, axis);
        mass *= phase.x, rate *= phase.x * phase.y;
        float spring = of_walls + of_collider + NOZZLE_GRIP * nozzle.w;
        own.masses[axis] = mass, own.viscosities[axis] = rate, own.springs[axis] = rate * spring;
        own.forces[axis] = rate * (of_collider * solid_flow[slot][axis] + NOZZLE_GRIP * nozzle[axis] - spring * velocities[slot][axis]);
    }
    faces[slot] = own;
}
