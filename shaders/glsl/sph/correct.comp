// One invocation corrects a particle's load by the density that it would have after this substep.
// The samples are the predicted ones.
#version 450
#include <passflow/sph.glsl>
#include "../stepping/clock.glsl"
#include "loads.glsl"
#include "progress.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer ProgressBlock { Progress progress; };
readonly buffer Air { float air[]; };
readonly buffer Sums { vec2 sums[]; };
// With Nesterov's momentum and without. With it, iterations grow with the depth and not its square.
buffer Loads { float loads[]; };
buffer Plain { float plain[]; };
buffer Errors { float errors[]; };

float density;

void meet(Neighbour other) {
    density += other.volume * kernel_weight(other.distance);
}

void each_particle(uint index, uint place) {
    density = samples[place].w * kernel_weight(0) + (air.length() > 0 ? air[index] : 0);
    meet_neighbours(index, place);
    float done = progress.done, gain = correction(sums[place].y) / (clock.step * clock.kick);
    float load = done > 0 ? loads[place] : 0, before = done > 0 ? plain[place] : 0;
    float next = max(load + gain * (density - 1), least_load());
    loads[place] = max(next + done / (done + 3) * (next - before), least_load()), plain[place] = next;
    errors[place] = CAN_PULL ? abs(next - load) / gain : max(density - 1, 0);
}
