// A particle's side of the nearest thin solid: the normal toward it, and its gap in m. It is zero if none is near.
#ifndef SIDES_GLSL
#define SIDES_GLSL

// Whether the point at this `offset` from the particle is on its side, by more than a `margin`.
bool is_in_front(vec4 side, vec3 offset, float margin) {
    return side.xyz == vec3(0) || dot(side.xyz, offset) + side.w > margin;
}

#endif
