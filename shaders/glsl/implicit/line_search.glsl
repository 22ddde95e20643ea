// A search along Newton's direction, which tries four lengths in each round.

struct LineSearch {
    // The rounds so far in which every length went uphill.
    float failures;
    // The length found, or zero.
    float found;
};

#ifndef SEARCH_ACCESS
#define SEARCH_ACCESS readonly
#endif
SEARCH_ACCESS buffer Search { LineSearch search; };

// The matrix leaves out what compression would subtract, so a step that buckles is often too short.
vec4 trial_lengths() {
    return vec4(1, 2, 0.5, 0.2) * exp2(-4 * search.failures);
}
