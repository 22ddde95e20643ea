// The spring of a pair, at the end of the nodes' paths.
#include "backstop.glsl"
#include "firmness.glsl"
#include "spring.glsl"

readonly buffer Paths { vec4 paths[]; };
readonly buffer Firmness { float firmness[]; };

// A pull must move whole sheets by a few of their vertices.
const float PULL_RATIO = 2;

Spring spring_of(Pair pair) {
    float softness = 0;
    for (int corner = 0; corner < 4; corner++) {
        uint node = pair.nodes[corner];
        if (nodes[node].mobility > 0) softness += abs(pair.weights[corner]) / max(usual_firmness(node), firmness[node]);
    }
    float stiffness = softness > 0 ? min((is_pull(pair) ? PULL_RATIO : 1) / softness, most_firmness()) : 0;
    Strain strain = strain_after(pair, RELATIVE(paths, pair));
    strain.depth -= depth_allowed(pair);
    // Two colliders can ask for the impossible, so a pair gives way as the firmest spring would.
    float shift = is_pull(pair) || stiffness == 0 ? 0 : pair.pressure / stiffness / (1 + stiffness / most_firmness());
    strain.depth += shift;
    // An unfinished iterate may be far too deep, and would then stick where it should slide.
    float limit = pair.friction * clamp(strain.depth, 0, max(dot(pair.force, pair.normal) / max(stiffness, 1e-30), shift));
    return Spring(strain.stretch, strain.depth, min(limit / max(length(strain.stretch), 1e-30), 1), stiffness, limit, shift);
}
