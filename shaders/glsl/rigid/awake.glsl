// Which islands are awake.
readonly buffer Roots { uint roots[]; };
// At each root.
readonly buffer AreAwake { uint are_awake[]; };

bool is_asleep(uint body) {
    return are_awake[roots[body]] == 0;
}
