// One invocation decides whether the pressure needs another iteration.
#version 450
#include <passflow/each.glsl>
#include "progress.glsl"

readonly buffer Total { float total; };
readonly buffer Count { uint count; };
buffer ProgressBlock { Progress progress; };
// The mean error, but no less than the tolerance while iterations are owed.
writeonly buffer Residual { float residual; };
layout(push_constant) uniform Constants { float tolerance; uint most; };

const uint FEWEST = 3;

// A count that flickered from step to step would shake the liquid, so it falls only with room to spare.
void each(uint) {
    float mean = total / max(count, 1);
    uint done = progress.done + 1;
    bool is_owed = done < min(max(progress.least, FEWEST), most);
    residual = is_owed ? max(mean, tolerance) : mean;
    bool goes_on = (is_owed || mean >= tolerance) && done < most;
    uint spare = mean < 0.2 * tolerance ? 1 + done / 8 : uint(mean < 0.45 * tolerance);
    progress = goes_on ? Progress(done, progress.least) : Progress(0, done - spare);
}
