// One invocation moves a word of a swapped buffer back to the memory that bears its name.
#version 450
#include <passflow/each.glsl>

#ifdef EXCHANGE
buffer Away { uint away[]; };
buffer Home { uint home[]; };

void each(uint word) {
    uint displaced = home[word];
    home[word] = away[word];
    away[word] = displaced;
}
#else
readonly buffer Away { uint away[]; };
writeonly buffer Home { uint home[]; };

void each(uint word) {
    home[word] = away[word];
}
#endif
