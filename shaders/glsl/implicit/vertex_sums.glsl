// What `trial_vertices.comp` sums, for Newton's direction d.

struct VertexSums {
    // The forces times d.
    float descent;
    // d times the inertia and springs times d.
    float curvature;
    float squared_step;
    float squared_scale;
};

readonly buffer Sums { VertexSums sums; };
