// One workgroup sums a block of the elements of up to six lists, taken one after another.
#version 450
#include "reduce.glsl"

readonly buffer A { Total a[]; };
readonly buffer B { Total b[]; };
readonly buffer C { Total c[]; };
readonly buffer D { Total d[]; };
readonly buffer E { Total e[]; };
readonly buffer F { Total f[]; };

Total term(uint i) {
    if (i < a.length()) return a[i];
    if ((i -= a.length()) < b.length()) return b[i];
    if ((i -= b.length()) < c.length()) return c[i];
    if ((i -= c.length()) < d.length()) return d[i];
    if ((i -= d.length()) < e.length()) return e[i];
    return f[i - e.length()];
}
