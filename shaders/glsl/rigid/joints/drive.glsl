// What a host asks of a joint's motor in a frame.
#ifndef DRIVE_GLSL
#define DRIVE_GLSL

const uint OFF = 0, TARGET = 1, VELOCITY = 2, FORCE = 3;

// The value goes steadily from one to the other.
struct Drive { float from; float to; float max_force; uint mode; };

readonly buffer Drives { Drive drives[]; };

uvec4 bits_of(Drive drive) {
    return uvec4(floatBitsToUint(vec3(drive.from, drive.to, drive.max_force)), drive.mode);
}

#endif
