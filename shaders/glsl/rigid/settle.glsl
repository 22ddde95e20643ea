// Solves one body's contacts with its supports, which keep their velocities whatever it does.
//
// Gauss-Seidel alone would take thousands of sweeps to balance a tall load on a small foot. So each
// sweep starts from a direct solve for the points that press, cut short where one would let go.
#include "relax.glsl"
#include "supports.glsl"
#include "spatial.glsl"

readonly buffer Layers { uvec2 layers[]; };
readonly buffer Stacked { uint stacked[]; };
readonly buffer Depth { uint depth; };
STAGED buffer Motions { Motion motions[]; };

#include "sweep.glsl"
#include "footings.glsl"

float pressure_of(Footing footing) {
    return dot(footing.point.impulse, footing.normal);
}

// The change in the point's velocity that would leave it stuck.
vec3 lack_of(Footing footing, Motion motion) {
    return footing.support_velocity + footing.point.target * footing.normal - velocity_at(motion, footing.point.arm);
}

bool sticks(Footing footing) {
    return is_stuck(footing.point.impulse, footing.normal, footing.friction.x);
}

vec3 shear_of(Footing footing) {
    return footing.point.impulse - pressure_of(footing) * footing.normal;
}

// The part of a `lack` that is wrong. A point may part if it does not press, and slide against its friction.
float error_of(Footing footing, vec3 lack) {
    float along = dot(lack, footing.normal);
    vec3 shear = shear_of(footing);
    if (pressure_of(footing) <= 0) return along;
    if (footing.friction.x == 0) return abs(along);
    return length(sticks(footing) ? lack : lack - shear * max(dot(lack, shear), 0) / max(dot(shear, shear), 1e-37));
}

// The directions in which the point holds, weighted by its pressure. Extra load is shared likewise.
mat3 grip_of(Footing footing) {
    float pressure = max(pressure_of(footing), 0);
    return sticks(footing) ? mat3(pressure) : pressure * outerProduct(footing.normal, footing.normal);
}

// The point's impulse, if its grip is strained by `strain`.
vec3 strained(Footing footing, Motion strain) {
    vec3 impulse = footing.point.impulse + grip_of(footing) * velocity_at(strain, footing.point.arm);
    float pressure = dot(impulse, footing.normal);
    // What rounding leaves of a point that lets go must not hold it on.
    float kept = pressure > 1e-3 * pressure_of(footing) ? pressure : 0;
    if (kept > 0 && !sticks(footing)) return footing.point.impulse * (kept / pressure_of(footing));
    return within_cone(kept, impulse - pressure * footing.normal, footing.normal, footing.friction);
}

// The strain of the grips that would satisfy them all. `worst` is the largest speed that is wrong.
Motion direct_strain(Spatial inertia, Motion motion, out float worst) {
    Spatial grips = Spatial(mat3(0), mat3(0), mat3(0));
    Motion lack = STILL;
    float total = 0, mass = mass_of(inertia);
    worst = 0;
    Footing footing;
    for (Walk walk = first_walk; next_footing(walk, footing);) {
        mat3 grip = grip_of(footing) / mass;
        vec3 wanted = lack_of(footing, motion);
        add_spring(grips, grip, footing.point.arm);
        add(lack, impulse_at(grip * wanted, footing.point.arm), 1);
        total += max(pressure_of(footing), 0) / mass;
        worst = max(worst, error_of(footing, wanted));
    }
    // That is lost in the rounding of its impulses.
    if (worst < 1e-7 * total) worst = 0;
    if (total < 1e-12) return STILL;

    // A little of the inertia settles the motions that the grips leave free.
    inertia = scaled(inertia, 1 / mass);
    float little = total * clamp(1e-4 * trace(grips.angular) / (total * trace(inertia.angular)), 3e-6, 1e-4);
    Spatial factor = factorise(sum_of(grips, scaled(inertia, little)));
    return solve(factor, times(inertia, solve(factor, lack)));
}

// The share of `strain` at which the first point lets go.
float share_until_release(Motion strain) {
    float most = 1;
    Footing footing;
    for (Walk walk = first_walk; next_footing(walk, footing);) {
        if (pressure_of(footing) > 0) most = max(most, -dot(footing.normal, velocity_at(strain, footing.point.arm)));
    }
    return 1 / most;
}

// Moves the body by the share of the strained impulses that leaves it the least energy, and returns that.
float take_best_share(Spatial mobility, Motion strain, inout Motion motion) {
    Motion impulse = STILL, held = STILL;
    float gain = 0;
    Footing footing;
    for (Walk walk = first_walk; next_footing(walk, footing);) {
        vec3 change = strained(footing, strain) - footing.point.impulse;
        add(impulse, impulse_at(change, footing.point.arm), 1);
        if (!sticks(footing)) change = footing.normal * dot(change, footing.normal);
        add(held, impulse_at(change, footing.point.arm), 1);
        gain += dot(change, lack_of(footing, motion));
    }
    Motion response = times(mobility, impulse);
    float cost = dot_of(response, held);
    float share = gain <= 0 ? 0 : gain > 0.9 * cost ? 1 : gain / cost;
    add(motion, response, share);
    return share;
}

// Keeps the loops within what Mesa 22 allows, even for a body with hundreds of manifolds.
const uint MOST_VISITS = 1000;
// Between supports that disagree, a sweep that leaves this share of the error is the last.
const float STALLED = 0.65;

Motion settled(uint body, Spatial inertia, Spatial mobility, Motion motion, uint most_sweeps) {
    uint sweeps = min(most_sweeps, 1 + MOST_VISITS / (starts[body + 1] - starts[body]));
    float enough = 0, last = 0;
    for (uint sweep = 0; sweep < sweeps; sweep++) {
        float worst;
        Motion strain = STILL, whole = direct_strain(inertia, motion, worst);
        if (worst <= enough || support_count > 1 && sweep > 1 && worst > STALLED * last) break;
        last = worst;
        enough = max(enough, 1e-4 * worst + 1e-7 * length(motion.linear));
        add(strain, whole, share_until_release(whole));
        float share = take_best_share(mobility, strain, motion);

        Footing footing;
        for (Walk walk = first_walk; next_footing(walk, footing);) {
            Point point = footing.point;
            point.impulse = mix(point.impulse, strained(footing, strain), share);
            vec3 velocity = velocity_at(motion, point.arm) - footing.support_velocity;
            vec3 impulse = relaxed(point, footing.normal, footing.friction, mobility_about(mobility, point.arm).linear, velocity);
            add(motion, times(mobility, impulse_at(impulse - point.impulse, point.arm)), 1);
            set_impulse(walk, footing, impulse);
        }
    }
    return motion;
}
