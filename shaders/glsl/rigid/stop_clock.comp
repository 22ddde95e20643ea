// One invocation makes a clock that stands at the end of the substep, by which nothing moves or falls.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
writeonly buffer Stopped { Clock stopped; };

void each(uint) {
    Clock end = clock;
    end.start = clock.end, end.gravity = vec3(0);
    stopped = end;
}
