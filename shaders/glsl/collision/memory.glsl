// What a pair hands on when the list is made anew.

struct Memory { vec3 anchor; float clearance; uvec2 key; float pressure; };
