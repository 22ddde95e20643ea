// Rotations as unit quaternions (x, y, z, w), laid out as glam's `Quat` is.
#ifndef PASSFLOW_QUATERNION_GLSL
#define PASSFLOW_QUATERNION_GLSL

// How far the rotation moves `v`. It is exactly zero for no rotation.
vec3 quaternion_displacement(vec4 q, vec3 v) {
    return 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

vec3 quaternion_rotate(vec4 q, vec3 v) {
    return v + quaternion_displacement(q, v);
}

vec4 quaternion_product(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

vec4 quaternion_inverse(vec4 q) {
    return vec4(-q.xyz, q.w);
}

// Blends the short way round.
vec4 quaternion_mix(vec4 from, vec4 to, float share) {
    return normalize(mix(from, dot(from, to) < 0 ? -to : to, share));
}

mat3 quaternion_to_matrix(vec4 q) {
    mat3 axes = mat3(1);
    return mat3(quaternion_rotate(q, axes[0]), quaternion_rotate(q, axes[1]), quaternion_rotate(q, axes[2]));
}

vec4 quaternion_from_matrix(mat3 r) {
    // Each case is the quaternion times one of its own components, and that one is never small.
    vec3 d = vec3(r[0][0], r[1][1], r[2][2]);
    vec3 upper = vec3(r[1][2], r[2][0], r[0][1]), lower = vec3(r[2][1], r[0][2], r[1][0]);
    vec3 sum = upper + lower, skew = upper - lower;
    if (d.z < 0) {
        return normalize(d.x > d.y ? vec4(1 + d.x - d.y - d.z, sum.z, sum.y, skew.x)
                                   : vec4(sum.z, 1 - d.x + d.y - d.z, sum.x, skew.y));
    }
    return normalize(d.x < -d.y ? vec4(sum.y, sum.x, 1 - d.x - d.y + d.z, skew.z)
                                : vec4(skew, 1 + d.x + d.y + d.z));
}

#endif
