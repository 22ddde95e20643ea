// One invocation colours a pixel, as the mean of its samples.
#version 450
#include <passflow/each.glsl>
#include <passflow/matrix3.glsl>
#include "view.glsl"

uniform ViewBlock { View view; };
uniform LightBlock { View light; };
readonly buffer Primitives { Primitive primitives[]; };
readonly buffer Nearest { uint nearest[]; };
readonly buffer LightDepths { float light_depths[]; };
// Each is a normal, and a height along it.
readonly buffer Planes { vec4 planes[]; };
writeonly buffer Pixels { uint pixels[]; };
// Samples along each side of a pixel.
layout(push_constant) uniform Constants { uint samples; };

const vec3 SKY = vec3(0.86, 0.89, 0.93), GROUND = vec3(0.66, 0.67, 0.68);

struct Surface {
    float depth;
    vec3 normal;
    vec3 colour;
    float gloss;
};

// From dark blue through green to yellow, with lightness rising all the way.
vec3 colour_of_value(float value) {
    float x = 3 * clamp(value, 0, 1);
    vec3 colour = mix(vec3(0.07, 0.03, 0.25), vec3(0.03, 0.22, 0.5), min(x, 1));
    colour = mix(colour, vec3(0.07, 0.55, 0.22), clamp(x - 1, 0, 1));
    return mix(colour, vec3(0.98, 0.8, 0.05), max(x - 2, 0));
}

Surface surface_of(uint i, vec3 ray, vec3 direction) {
    vec3 a = to_view(view, primitives[i].a);
    vec4 shading = primitives[i].shading[0];
    float depth;
    if (primitives[i].radius > 0) {
        depth = min(hit_sphere(ray, a, primitives[i].radius), a.z);
        shading.xyz = view.eye + depth * direction - primitives[i].a;
    } else {
        vec4 hit = hit_triangle(ray, a, to_view(view, primitives[i].b), to_view(view, primitives[i].c));
        // Compiled twice, the same test may round another way at an edge.
        if (hit.w >= NO_HIT) hit = vec4(vec3(1.0 / 3), a.z);
        shading = hit.x * shading + hit.y * primitives[i].shading[1] + hit.z * primitives[i].shading[2];
        depth = hit.w;
        vec3 facing = cross(primitives[i].b - primitives[i].a, primitives[i].c - primitives[i].a);
        if (dot(facing, direction) > 0) shading.xyz = -shading.xyz;
    }
    vec3 own = pow(unpackUnorm4x8(primitives[i].colour).rgb, vec3(2.2));
    vec3 colour = primitives[i].is_coloured_by_value != 0 ? colour_of_value(shading.w) : own;
    return Surface(depth, shading.xyz / max(length(shading.xyz), 1e-20), colour, 0.12);
}

// Planes are endless, so they are traced. Their squares show motion and scale.
Surface plane_or(Surface surface, vec4 plane, vec3 direction) {
    float height = dot(plane.xyz, view.eye) - plane.w, closing = -dot(plane.xyz, direction);
    if (height <= 0 || height >= closing * surface.depth) return surface;
    vec3 point = view.eye + height / closing * direction, across = any_perpendicular(plane.xyz);
    float side = exp2(floor(log2(view.extent / 3)));
    vec2 square = floor(vec2(dot(point, across), dot(point, cross(plane.xyz, across))) / side);
    return Surface(height / closing, plane.xyz, GROUND * (1 - 0.07 * mod(square.x + square.y, 2)), 0);
}

// The share of the light that reaches a point, smoothed over 3×3 texels.
float sunlight(vec3 point, vec3 normal) {
    float texel = distance(point, light.eye) / light.focal_length;
    vec3 seen = to_view(light, point + 3 * texel * normal);
    vec2 at = to_pixel(light, seen);
    if (seen.z <= 0 || any(lessThan(at, vec2(2))) || any(greaterThan(at, vec2(light.width - 3)))) return 1;
    float lit = 0;
    for (int k = 0; k < 9; k++) {
        ivec2 tap = ivec2(at) + ivec2(k % 3, k / 3) - 1;
        vec2 weight = clamp(1.5 - abs(vec2(tap) + 0.5 - at), 0, 1) / 2;
        lit += weight.x * weight.y * float(light_depths[tap.y * light.width + tap.x] > seen.z - texel);
    }
    return lit;
}

vec3 colour_of_sample(uvec2 at) {
    vec3 ray = ray_through(view, at), direction = mat3(view.right, view.up, view.forward) * ray;
    uint primitive = nearest[at.y * view.width + at.x];
    Surface surface = Surface(NO_HIT, vec3(0), SKY, 0);
    if (primitive != ~0u) surface = surface_of(primitive, ray, direction);
    for (uint k = 0; k < planes.length(); k++) surface = plane_or(surface, planes[k], direction);
    if (surface.depth >= NO_HIT) return SKY;

    vec3 point = view.eye + surface.depth * direction, normal = surface.normal;
    vec3 to_sun = -light.forward, to_eye = -normalize(direction);
    float sun = max(dot(normal, to_sun), 0) * sunlight(point, normal);
    float ambient = 0.27 + 0.1 * normal.y + 0.14 * max(dot(normal, to_eye), 0);
    float highlight = surface.gloss * pow(max(dot(normal, normalize(to_sun + to_eye)), 1e-3), 40);
    vec3 colour = surface.colour * (ambient + 0.75 * sun) + highlight * sun;
    return surface.gloss > 0 ? colour : mix(colour, SKY, smoothstep(2, 16, surface.depth / view.extent));
}

void each(uint pixel) {
    uint width = view.width / samples;
    uvec2 first = samples * uvec2(pixel % width, pixel / width);
    vec3 sum = vec3(0);
    for (uint k = 0; k < samples * samples; k++) {
        sum += colour_of_sample(first + uvec2(k % samples, k / samples));
    }
    pixels[pixel] = packUnorm4x8(vec4(pow(sum / (samples * samples), vec3(1 / 2.2)), 1));
}
