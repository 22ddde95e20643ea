// The motion of what a body's island stands on. Declare `bodies` and `motions` first.

readonly buffer Carriers { uint carriers[]; };

// A collider's motion at the centre of a body.
Motion motion_near(uint collider, uint body) {
    vec3 arm = bodies[body].position - bodies[collider].position;
    return Motion(velocity_at(motions[collider], arm), motions[collider].angular);
}

Motion carried_motion(uint body) {
    uint carrier = carriers[roots[body]];
    return carrier == 0 ? STILL : motion_near(carrier, body);
}
