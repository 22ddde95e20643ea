// What a continuum's particle remembers of its contact.

// What it has `touched` most deeply: nothing yet, nothing, or the obstacle with an index.
const uint NEW = 0, UNTOUCHED = 1, FIRST_TOUCHED = 2;

struct Touch {
    // Of the spring across the normal, in m.
    vec3 stretch;
    // What is left of the overlap that it started with.
    float inset;
    vec3 normal;
    float gap;
    vec3 acceleration;
};
