/* Vector code that is written once and compiled for each instruction set.
 *
 * A kernel keeps such code in NAME.inc, and NAME.c includes it twice:
 *
 *     #include "simd.h"
 *     #include "NAME.inc"
 *     #if NDK_AVX2
 *     #include "simd_avx2.h"
 *     #include "NAME.inc"
 *     #endif
 *
 * There `vfloat` holds NDK_LANES floats, and V(name) is `name` with that number appended. NDK_CHOOSE(name) is
 * the best version for this CPU. In portable code a vector is one float. A kernel that is bound by arithmetic
 * does the same a third time, with NDK_AVX512, simd_avx512.h and NDK_CHOOSE_WIDEST.
 */
#ifndef NDK_SIMD_H
#define NDK_SIMD_H

#include "common.h"

#define NDK_PASTE(name, lanes) name##_##lanes
#define NDK_SUFFIX(name, lanes) NDK_PASTE(name, lanes)
#define V(name) NDK_SUFFIX(name, NDK_LANES)
#define NDK_TARGET

#ifdef NDK_PORTABLE
#define NDK_LANES 1
#define NDK_FUNCTION static
#define NDK_INLINE static inline
#define NDK_UNROLL
#define NDK_PREFETCH(address) ((void)(address))
#else
#define NDK_LANES 4
#define NDK_FUNCTION static NDK_TARGET __attribute__((noinline))
#define NDK_INLINE static inline NDK_TARGET __attribute__((always_inline, unused))
#ifdef __clang__
/* Unrolling is only a hint, which Clang would warn about not taking. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define NDK_UNROLL _Pragma("clang loop unroll(full)")
#else
#define NDK_UNROLL _Pragma("GCC unroll 16")
#endif
/* Takes an integer too, since the address may lie outside every object. */
#define NDK_PREFETCH(address) __builtin_prefetch((const void *)(address), 0, 2)
#endif

#if defined(__x86_64__) && !defined(NDK_PORTABLE) && !defined(NDK_BASELINE)
#define NDK_AVX2 1
#define NDK_CHOOSE(name)                                                                                     \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? name##_8 : name##_4)
#else
#define NDK_AVX2 0
#define NDK_CHOOSE(name) V(name)
#endif

#if NDK_AVX2 && !defined(NDK_NO_AVX512)
#define NDK_AVX512 1
#define NDK_CHOOSE_WIDEST(name) (__builtin_cpu_supports("avx512f") ? name##_16 : NDK_CHOOSE(name))
#else
#define NDK_AVX512 0
#define NDK_CHOOSE_WIDEST(name) NDK_CHOOSE(name)
#endif

/* Recent Clang has this in place of the x86 builtins. */
#if defined(__has_builtin) && !defined(NDK_PORTABLE)
#define NDK_GENERIC_FMA __has_builtin(__builtin_elementwise_fma)
#else
#define NDK_GENERIC_FMA 0
#endif

/* Makes GCC hold a vector in a register here, which stops it from reordering or replacing the loop. */
#if defined(__x86_64__) && !defined(NDK_PORTABLE) && !defined(__clang__)
#define NDK_SETTLE(vector) __asm__ volatile("" : "+x"(vector))
#else
#define NDK_SETTLE(vector) ((void)0)
#endif

#if defined(__aarch64__) && !defined(NDK_PORTABLE)
#include <arm_neon.h>
#endif

#define vfloat V(vfloat)
#define vbits V(vbits)
#define v_splat V(v_splat)
#define v_load V(v_load)
#define v_store V(v_store)
#define v_load_some V(v_load_some)
#define v_store_some V(v_store_some)
#define v_gather V(v_gather)
#define v_scatter V(v_scatter)
#define v_to_bits V(v_to_bits)
#define v_from_bits V(v_from_bits)
#define v_fma V(v_fma)
#define v_accumulate V(v_accumulate)
#define v_max V(v_max)
#define v_min V(v_min)
#define v_abs V(v_abs)
#define v_sum V(v_sum)

/* For each lane, `yes` where the comparison holds and `no` elsewhere. A mask is all ones or all zeros. */
#ifdef NDK_PORTABLE
#define v_select(comparison, yes, no) ((comparison) ? (yes) : (no))
#define v_mask(comparison) (0u - (vbits)(comparison))
#else
#define v_select(comparison, yes, no) V(v_blend)((vbits)(comparison), yes, no)
#define v_mask(comparison) ((vbits)(comparison))
#endif

#ifdef __clang__
#define v_shuffle(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define v_shuffle(a, b, ...) __builtin_shuffle(a, b, (vbits){__VA_ARGS__})
#endif

/* An AVX vector whose low half is `half`, at no cost. */
#ifdef __clang__
#define NDK_WIDEN(half) __builtin_shufflevector(half, half, 0, 1, 2, 3, -1, -1, -1, -1)
#else
#define NDK_WIDEN(half) __builtin_ia32_ps256_ps(half)
#endif

#include "simd.inc"

#endif
