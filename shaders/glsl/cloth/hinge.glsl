// The angle between two triangles that share an edge.
#ifndef HINGE_GLSL
#define HINGE_GLSL

const float TURN = 6.2831853;

// A crushed triangle would turn infinitely fast. It counts as at least this share of its longest
// side in height.
const float LEAST_HEIGHT = 1e-3;
// The same for one that is crushed to a point, in m².
const float LEAST_AREA = 1e-12;

// How far the hinge has turned from `rest`. The three vectors start at one end of the edge. The
// angle grows as `other_tip` rises toward cross(edge, own_tip).
float hinge_angle(vec3 edge, vec3 own_tip, vec3 other_tip, float rest) {
    // Scaled so that the sine and the cosine stay well within range, however small the mesh.
    float scale = inversesqrt(max(dot(edge, edge), 1e-30));
    vec3 normal = cross(edge, own_tip) * (scale * scale);
    float angle = atan(dot(normal, other_tip) * scale, dot(normal, cross(other_tip, edge)) * (scale * scale) + 1e-12) - rest;
    return angle - TURN * round(angle * (1 / TURN));
}

// A triangle's normal over twice its area.
vec3 turning_of(vec3 side, vec3 other_side) {
    vec3 normal = cross(side, other_side);
    float least = max(LEAST_HEIGHT * max(dot(side, side), dot(other_side, other_side)), LEAST_AREA);
    return normal * (1 / max(dot(normal, normal), least * least));
}

// How far along the edge each tip lies.
vec2 feet_of(vec3 edge, vec3 own_tip, vec3 other_tip) {
    return edge * mat2x3(own_tip, other_tip) * (1 / max(dot(edge, edge), 1e-30));
}

// The angle's gradients at the edge's start, its end, and the two tips.
void hinge_gradients(vec3 edge, vec3 own_tip, vec3 other_tip, out vec3 gradients[4]) {
    float span = max(length(edge), 1e-15);
    gradients[2] = span * turning_of(edge, own_tip);
    gradients[3] = span * turning_of(other_tip, edge);
    gradients[1] = mat2x3(gradients[2], gradients[3]) * -feet_of(edge, own_tip, other_tip);
    gradients[0] = -(gradients[1] + gradients[2] + gradients[3]);
}

#endif
