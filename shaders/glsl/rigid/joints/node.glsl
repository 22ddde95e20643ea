// What the articulated-body algorithm (Featherstone 1983) keeps of a link, about its centre and in the world's axes.
#ifndef NODE_GLSL
#define NODE_GLSL
#include "../spatial.glsl"
#include "joint.glsl"

// One row of the link's joint that is not locked.
struct Freedom {
    // The link's motion, for a unit of its rate.
    Motion axis;
    // The momentum of that motion, times the `compliance`: one over the inertia and the impedance that resist it.
    Motion share;
    float compliance;
    // The joint's own impulse along it, and that with all that the subtree adds.
    float drive;
    float load;
};

struct Node {
    // The link's motion is `base`, which no joint has acted on, plus `change`.
    Motion base;
    Motion change;
    // The change that the locked rows ask for, beyond the parent's.
    Motion offset;
    // An impulse that the parent has not yet had its part of.
    Motion pending;
    // The impulses of all but the tree's joints, and the part of them that is no contact's or loop's.
    Motion received;
    Motion memory;
    // Of the subtree, and of the link within its whole tree.
    Spatial inertia;
    Spatial mobility;
    // The inertia that geometric stiffness adds, and the link's own with the part of that which is implicit.
    mat3 added;
    mat3 moments;
    // Its principal axes, and its turn about each for a unit of angular momentum.
    mat3 principal;
    vec3 turn_rates;
    float mass;
    // The motion that the joints are linearised about, and the turn that it gives.
    Motion guess;
    vec4 turn;
    // Its spin before the substep, and what the solves have added to that.
    vec3 last_spin;
    vec3 spin_change;
    // From the parent's centre.
    vec3 shift;
    uint count;
    Freedom freedoms[6];
};

#endif
