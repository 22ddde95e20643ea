// Contact in an implicit step, by an augmented Lagrangian. A contact's force is its multiplier plus a
// spring's. The multiplier follows each linear solve, so the spring ends unstretched.
#ifndef LAW_GLSL
#define LAW_GLSL

// A contact's force at some displacement, and how fast that falls with more.
struct Linearised {
    vec3 force;
    mat3 spring;
};

// Signorini's and Coulomb's laws. Multiplier and spring together ask for a `pressure`, and for a `holding`
// force that friction gives up to its `limit`. `drag` is the multiplier's part in that. The `springs` are
// across the surface and along it, in N/m, and then the share of their stiffness that a steady slip takes away.
Linearised respond(vec3 normal, float pressure, vec3 holding, float limit, vec3 drag, vec3 springs) {
    if (pressure <= 0) return Linearised(vec3(0), mat3(0));
    mat3 across = outerProduct(normal, normal), along = mat3(1) - across;
    float needed = length(holding), share = needed < limit ? 1 : limit / max(needed, 1e-30);
    if (share > 0 && share < 1) {
        // Sliding has no stiffness along the slip. That is trusted only as far as the last
        // iteration's friction agrees, or a vertex that should stop would shoot back and forth.
        vec3 direction = holding / needed;
        along -= springs.z * outerProduct(direction, direction) * clamp(dot(drag, direction) / limit, 0, 1);
    }
    return Linearised(pressure * normal + share * holding, springs.x * across + share * springs.y * along);
}

// The multiplier that the linear solve predicts, after a step of so many times its `change`. The forces
// out of balance would be no guide: each iteration leaves false ones far above the true.
vec3 next_multiplier(vec3 last, Linearised part, vec3 change, float step_length) {
    return mix(last, part.force - part.spring * change, min(step_length, 1));
}

// As much of a `force` as contact can give: its drag, and its pressure in `w`.
vec4 within_cone(vec3 force, vec3 normal, float friction) {
    float across = dot(force, normal), pressure = max(across, 0);
    vec3 drag = force - across * normal;
    return vec4(drag * min(friction * pressure / max(length(drag), 1e-30), 1), pressure);
}

#endif
