/* Makes the vector code that follows AVX-512 code. See simd.h. */
#undef NDK_LANES
#undef NDK_TARGET
#define NDK_LANES 16
#define NDK_TARGET __attribute__((target("avx512f,avx2,fma")))

#include "simd.inc"
