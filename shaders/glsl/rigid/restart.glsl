// Friction can make Nesterov's momentum feed an error, so one that has grown restarts it (O'Donoghue and Candès 2015).
struct Restart {
    // An island's largest errors before the last three rounds, by turns. Each is the upper bits of a float, under its round's number.
    uint errors[3];
    // The last round that started with no momentum, of those that are over.
    uint round;
};

uint error_before(uint round, float error) {
    return round << 24 | floatBitsToUint(error) >> 8;
}

bool is_due(Restart restart, uint round) {
    return round > 0 && restart.errors[round % 3] << 8 > restart.errors[(round - 1) % 3] << 8;
}
