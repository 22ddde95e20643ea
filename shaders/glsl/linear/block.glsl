// The entries of a matrix: a float, which scales a `Value`, or a mat3, which acts on its xyz.
#ifndef BLOCK_GLSL
#define BLOCK_GLSL

// A pivot that is not positive marks a direction in which the matrix is singular.
float pivot_inverse(float pivot) {
    return pivot > 1e-30 ? 1 / pivot : 0;
}

#ifdef MAT3_BLOCKS
#define Block mat3
// A mat3 is stored as nine floats, without the padding of std430.
#define LOAD_COLUMN(array, at) vec3(array[at], array[(at) + 1], array[(at) + 2])
#define LOAD_BLOCK(array, i) \
    mat3(LOAD_COLUMN(array, 9 * (i)), LOAD_COLUMN(array, 9 * (i) + 3), LOAD_COLUMN(array, 9 * (i) + 6))
#define STORE_COLUMN(array, at, column) \
    array[at] = column.x, array[(at) + 1] = column.y, array[(at) + 2] = column.z
#define STORE_BLOCK(array, i, block) { \
    mat3 stored = block; \
    STORE_COLUMN(array, 9 * (i), stored[0]); \
    STORE_COLUMN(array, 9 * (i) + 3, stored[1]); \
    STORE_COLUMN(array, 9 * (i) + 6, stored[2]); }

vec4 times(mat3 block, vec4 value) {
    return vec4(block * value.xyz, 0);
}

float mean_of(mat3 block) {
    return (block[0][0] + block[1][1] + block[2][2]) / 3;
}

mat3 transposed(mat3 block) {
    return transpose(block);
}

// The inverse of a symmetric block by LDLᵀ, and zero along any direction in which it is singular.
mat3 pseudo_inverse(mat3 a) {
    float d0 = pivot_inverse(a[0][0]);
    float l10 = a[0][1] * d0, l20 = a[0][2] * d0;
    float d1 = pivot_inverse(a[1][1] - l10 * a[0][1]);
    float coupling = a[1][2] - l10 * a[0][2];
    float l21 = coupling * d1;
    float d2 = pivot_inverse(a[2][2] - l20 * a[0][2] - l21 * coupling);
    vec3 r0 = vec3(1, 0, 0), r1 = vec3(-l10, 1, 0), r2 = vec3(l10 * l21 - l20, -l21, 1);
    return outerProduct(r0, r0) * d0 + outerProduct(r1, r1) * d1 + outerProduct(r2, r2) * d2;
}
#else
#define Block float
#define LOAD_BLOCK(array, i) array[i]
#define STORE_BLOCK(array, i, block) { array[i] = block; }

Value times(float block, Value value) {
    return block * value;
}

float mean_of(float block) {
    return block;
}

float transposed(float block) {
    return block;
}

float pseudo_inverse(float block) {
    return pivot_inverse(block);
}
#endif

// Bounds the condition number at what elimination in f32 can bear.
const float INVERSE_INFLATION = 4e-6;

// A diagonal block made a little stronger, so that rounding cannot leave a matrix indefinite. Rounding reaches
// every direction, also one in which the block is weak.
Block inflated(Block diagonal, float share) {
    return (diagonal + transposed(diagonal)) * 0.5 + Block(share * mean_of(diagonal));
}

#endif
