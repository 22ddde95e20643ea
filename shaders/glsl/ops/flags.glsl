// Flags that any invocation may raise. Other kernels read their bits as the float 0 or 1.

#define RAISE(flag) if (flag == 0) atomicOr(flag, floatBitsToUint(1))
