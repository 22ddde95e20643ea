// A pinhole camera, and the shapes that it sees. A ray's depth runs along the camera's axis.
#ifndef VIEW_GLSL
#define VIEW_GLSL

struct View {
    vec3 eye;
    // In pixels.
    float focal_length;
    vec3 right;
    uint width;
    vec3 up;
    uint height;
    vec3 forward;
    // The size of what is looked at, in m.
    float extent;
};

// A triangle, or a sphere about `a` if it has a radius.
struct Primitive {
    vec3 a;
    float radius;
    vec3 b;
    uint colour;
    vec3 c;
    uint is_coloured_by_value;
    // A normal and a value at each corner.
    vec4 shading[3];
};

// A bit of a colour. Glass covers one sample in four, so that what is behind it shows.
const uint GLASS = 1u << 24;

const float NO_HIT = 1e30;

vec3 to_view(View view, vec3 point) {
    return (point - view.eye) * mat3(view.right, view.up, view.forward);
}

// In the view's frame.
vec3 ray_through(View view, uvec2 pixel) {
    vec2 offset = (vec2(pixel) + 0.5 - 0.5 * vec2(view.width, view.height)) / view.focal_length;
    return vec3(offset.x, -offset.y, 1);
}

vec2 to_pixel(View view, vec3 seen) {
    return vec2(seen.x, -seen.y) / seen.z * view.focal_length + 0.5 * vec2(view.width, view.height);
}

// The weight of the corner across from an edge. Both triangles at the edge compute the same
// number, so no ray slips between them.
float edge_weight(vec3 ray, vec3 from, vec3 to) {
    precise vec3 p = from - ray * from.z, q = to - ray * to.z;
    precise float area = p.x * q.y - p.y * q.x;
    return area;
}

// Where a ray meets a triangle: the corners' weights, then the depth. Rays need no clipping.
vec4 hit_triangle(vec3 ray, vec3 a, vec3 b, vec3 c) {
    vec3 weights = vec3(edge_weight(ray, b, c), edge_weight(ray, c, a), edge_weight(ray, a, b));
    float total = weights.x + weights.y + weights.z;
    if (total == 0) return vec4(NO_HIT);
    weights /= total;
    float depth = dot(weights, vec3(a.z, b.z, c.z));
    return all(greaterThanEqual(weights, vec3(0))) && depth > 0 ? vec4(weights, depth) : vec4(NO_HIT);
}

float hit_sphere(vec3 ray, vec3 centre, float radius) {
    float nearest = dot(ray, centre) / dot(ray, ray);
    vec3 miss = centre - nearest * ray;
    float spare = (radius * radius - dot(miss, miss)) / dot(ray, ray);
    return spare >= 0 && nearest > sqrt(spare) ? nearest - sqrt(spare) : NO_HIT;
}

#endif
