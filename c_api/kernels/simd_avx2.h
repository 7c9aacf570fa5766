/* Makes the vector code that follows AVX2 code with FMA. See simd.h. */
#undef NDK_LANES
#undef NDK_TARGET
#define NDK_LANES 8
#define NDK_TARGET __attribute__((target("avx2,fma")))

#include "simd.inc"
