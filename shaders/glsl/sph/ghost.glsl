// A solid ghost, in its collider's frame and with its volume in cubic spacings. One of a thin collider stands for
// the side that its `normal` points to, and others have none.
struct Ghost { vec3 position; float volume; vec3 normal; uint collider; };
