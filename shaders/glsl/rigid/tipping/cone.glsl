// Projects a vector of six onto what some half spaces through the origin have in common, by the non-negative
// least squares of Lawson and Hanson (1974). The half spaces are added one at a time, by their inward normals.

Motion wanted, normals[6];
float weights[6];
uint normal_count = 0;

// The weights that bring `wanted` nearest to zero, by modified Gram-Schmidt.
float[6] least_squares() {
    Motion axes[6], left = wanted;
    float triangle[6][6], found[6];
    for (uint j = 0; j < normal_count; j++) {
        Motion column = normals[j];
        for (uint i = 0; i < j; i++) triangle[i][j] = dot_of(axes[i], column), add(column, axes[i], -triangle[i][j]);
        triangle[j][j] = sqrt(max(dot_of(column, column), 1e-12));
        axes[j] = Motion(column.linear / triangle[j][j], column.angular / triangle[j][j]);
        found[j] = -dot_of(axes[j], left);
        add(left, axes[j], found[j]);
    }
    for (uint i = normal_count; i-- > 0;) {
        for (uint j = i + 1; j < normal_count; j++) found[i] -= triangle[i][j] * found[j];
        found[i] /= triangle[i][i];
    }
    return found;
}

// Returns the projection. The last one must lie outside this half space.
Motion add_half_space(Motion normal) {
    normals[normal_count] = normal, weights[normal_count++] = 0;
    for (uint dropped = 0; dropped != NONE;) {
        float found[6] = least_squares(), share = 1;
        dropped = NONE;
        for (uint i = 0; i < normal_count; i++) {
            float reach = weights[i] / max(weights[i] - found[i], 1e-30);
            if (found[i] <= 0 && reach <= share) share = reach, dropped = i;
        }
        for (uint i = 0; i < normal_count; i++) weights[i] = mix(weights[i], found[i], share);
        if (dropped != NONE) normal_count--, normals[dropped] = normals[normal_count], weights[dropped] = weights[normal_count];
    }
    Motion projection = wanted;
    for (uint i = 0; i < normal_count; i++) add(projection, normals[i], weights[i]);
    return projection;
}
