// A body together with all that it carries.
#ifndef LOAD_GLSL
#define LOAD_GLSL
#include "spatial.glsl"

struct Load {
    // The articulated inertia (Featherstone 1983) about the body's centre: what it takes to move the body, with its riders
    // free to rock and slip as they now do.
    Spatial inertia;
    // 0 if the sweeps leave the body out.
    uint is_swept;
    // The share of that inertia which its support feels in any case. It damps a contact that would open and close by turns.
    float welded;
    // 1 if its last solve reversed its friction. It has then passed the speed at which it would stick.
    uint is_reversed;
};

#endif
