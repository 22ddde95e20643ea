// With `COPIES`, the bodies are several independent copies of the same ones.
#ifdef COPIES
// For each body: the one in the first copy that it is a copy of, and the number of its own copy.
readonly buffer Originals { uvec2 originals[]; };

uint original_of(uint body) {
    return originals[body].x;
}

uint copy_of(uint body) {
    return originals[body].y;
}
#else
uint original_of(uint body) {
    return body;
}

uint copy_of(uint) {
    return 0;
}
#endif
