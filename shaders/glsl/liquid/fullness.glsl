// A flat surface at a signed distance, in cells, fills this share of the trilinear kernel.
float fullness_at(float distance) {
    float tail = max(1 - abs(distance), 0);
    return distance > 0 ? tail * tail / 2 : 1 - tail * tail / 2;
}

float distance_at(float fullness) {
    return sign(0.5 - fullness) * (1 - sqrt(2 * max(min(fullness, 1 - fullness), 0)));
}
