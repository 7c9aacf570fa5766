/* Scalar operations that C lacks, or leaves undefined for some values. */
#ifndef BG_SCALAR_H
#define BG_SCALAR_H

#include "shifted_base.h"

#include <math.h>

#ifdef NDK_PORTABLE
#define BG_SCALAR static inline
#else
#define BG_SCALAR static inline __attribute__((always_inline, unused))
#endif

/* Integers of any width go through these. Division by zero gives zero, and what overflows wraps. */

BG_SCALAR int64_t bg_min_int(int64_t a, int64_t b) { return a < b ? a : b; }
BG_SCALAR int64_t bg_max_int(int64_t a, int64_t b) { return a > b ? a : b; }
BG_SCALAR int64_t bg_abs_int(int64_t a) { return a < 0 ? (int64_t)(0 - (uint64_t)a) : a; }
BG_SCALAR int64_t bg_div_int(int64_t a, int64_t b) {
    return b == -1 ? (int64_t)(0 - (uint64_t)a) : b ? a / b : 0;
}
BG_SCALAR int64_t bg_rem_int(int64_t a, int64_t b) { return b == 0 || b == -1 ? 0 : a % b; }
BG_SCALAR int64_t bg_floordiv_int(int64_t a, int64_t b) {
    return bg_div_int(a, b) - (bg_rem_int(a, b) != 0 && (a < 0) != (b < 0));
}
BG_SCALAR int64_t bg_shl_int(int64_t a, int64_t b) {
    return (uint64_t)b < 64 ? (int64_t)((uint64_t)a << b) : 0;
}
BG_SCALAR int64_t bg_shr_int(int64_t a, int64_t b) {
    const int by = (uint64_t)b < 64 ? (int)b : 63;
    return a < 0 ? ~(~a >> by) : a >> by;
}

BG_SCALAR uint64_t bg_min_uint(uint64_t a, uint64_t b) { return a < b ? a : b; }
BG_SCALAR uint64_t bg_max_uint(uint64_t a, uint64_t b) { return a > b ? a : b; }
BG_SCALAR uint64_t bg_div_uint(uint64_t a, uint64_t b) { return b ? a / b : 0; }
BG_SCALAR uint64_t bg_floordiv_uint(uint64_t a, uint64_t b) { return bg_div_uint(a, b); }
BG_SCALAR uint64_t bg_rem_uint(uint64_t a, uint64_t b) { return b ? a % b : 0; }
BG_SCALAR uint64_t bg_shl_uint(uint64_t a, uint64_t b) { return b < 64 ? a << b : 0; }
BG_SCALAR uint64_t bg_shr_uint(uint64_t a, uint64_t b) { return b < 64 ? a >> b : 0; }

BG_SCALAR uint64_t bg_ipow_uint(uint64_t base, uint64_t exponent) {
    uint64_t power = 1;
    for (; exponent; exponent >>= 1, base *= base)
        if (exponent & 1) power *= base;
    return power;
}

BG_SCALAR int64_t bg_ipow_int(int64_t base, int64_t exponent) {
    if (exponent < 0 && base != 1 && base != -1) return 0;
    return (int64_t)bg_ipow_uint((uint64_t)base, (uint64_t)exponent);
}

/* A float saturates, and NaN gives zero. */

BG_SCALAR int32_t bg_to_int32(double x) {
    return x >= 2147483647.0 ? INT32_MAX : x <= -2147483648.0 ? INT32_MIN : x == x ? (int32_t)x : 0;
}
BG_SCALAR int64_t bg_to_int64(double x) {
    return x >= 0x1p63 ? INT64_MAX : x <= -0x1p63 ? INT64_MIN : x == x ? (int64_t)x : 0;
}
BG_SCALAR uint64_t bg_to_uint64(double x) { return x >= 0x1p64 ? UINT64_MAX : x > 0 ? (uint64_t)x : 0; }

/* NaN wins. */

BG_SCALAR float bg_minf(float a, float b) { return a < b || a != a ? a : b; }
BG_SCALAR float bg_maxf(float a, float b) { return a > b || a != a ? a : b; }
BG_SCALAR double bg_min(double a, double b) { return a < b || a != a ? a : b; }
BG_SCALAR double bg_max(double a, double b) { return a > b || a != a ? a : b; }

BG_SCALAR uint32_t bg_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

BG_SCALAR float bg_float(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Floats of 16 bits. Narrowing rounds to the nearest, and ties to even. */

BG_SCALAR float bg_widen_bfloat16(uint16_t bits) { return bg_float((uint32_t)bits << 16); }

BG_SCALAR uint16_t bg_narrow_bfloat16(float x) {
    const uint32_t bits = bg_bits(x);
    return (uint16_t)(x != x ? bits >> 16 | 0x40 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

BG_SCALAR float bg_widen_float16(uint16_t bits) {
    const uint32_t size = bits & 0x7FFFu, sign = (uint32_t)(bits & 0x8000u) << 16;
    const uint32_t normal = (size << 13) + (size >= 0x7C00 ? 224u << 23 : 112u << 23);
    return bg_float(sign | (size < 0x400 ? bg_bits((float)(int32_t)size * 0x1p-24f) : normal));
}

BG_SCALAR uint16_t bg_narrow_float16(float x) {
    const uint32_t size = bg_bits(x) & 0x7FFFFFFF, sign = bg_bits(x) >> 16 & 0x8000;
    /* Adding a half leaves a subnormal's bits, rounded, at the bottom. */
    const uint32_t small = bg_bits(bg_float(size) + 0.5f) - bg_bits(0.5f);
    const uint32_t normal = (size - (112u << 23) + 0xFFF + (size >> 13 & 1)) >> 13;
    return (uint16_t)(sign | (size > 0x7F800000    ? 0x7E00
                              : size >= 143u << 23 ? 0x7C00
                              : size < 113u << 23  ? small
                                                   : normal));
}

/* A float from which narrowing again gives what one rounding of the double would. */
BG_SCALAR float bg_round_to_odd(double x) {
    const float nearest = (float)x;
    return bg_float((bg_bits(nearest) - (fabs(nearest) > fabs(x))) | (nearest != x));
}

/* These have no branches or calls, so that loops over them become vector code. */

/* exp(r) - 1, for |r| up to log(2) / 2, by Taylor's series. */
BG_SCALAR float bg_small_expm1f(float r) {
    return r + r * r *
                   (0.5f + r * (1.0f / 6 +
                                r * (1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720 + r * (1.0f / 5040))))));
}

BG_SCALAR float bg_expf(float x) {
    const float inside = x > -105.0f ? (x < 89.0f ? x : 89.0f) : -105.0f;
    /* x = n log(2) + r. The power of two comes in halves, which reach the subnormals and infinity. */
    const int32_t biased = (int32_t)(inside * 1.44269504f + 254.5f);
    const float n = (float)(biased - 254), r = inside - n * 0.693359375f + n * 2.12194440e-4f;
    const float low = bg_float((uint32_t)(biased / 2) << 23),
                high = bg_float((uint32_t)(biased - biased / 2) << 23);
    const float y = (1.0f + bg_small_expm1f(r)) * low * high;
    return x == x ? y : x;
}

BG_SCALAR float bg_tanhf(float x) {
    const float twice = -2.0f * fabsf(x);
    const float half = bg_small_expm1f(0.5f * twice), less_one = half * (half + 2.0f), power = bg_expf(twice);
    const float small = less_one / (less_one + 2.0f), large = 1.0f - 2.0f * power / (1.0f + power);
    return copysignf(twice > -0.69f ? small : large, x);
}

BG_SCALAR float bg_erff(float x) {
    const float a = fabsf(x), s = x * x, t = 1.0f / (1.0f + 0.3275911f * a);
    /* Taylor's series near zero, and elsewhere formula 7.1.26 of Abramowitz and Stegun. */
    const float series =
        1.0f +
        s * (-1.0f / 3 +
             s * (1.0f / 10 +
                  s * (-1.0f / 42 +
                       s * (1.0f / 216 + s * (-1.0f / 1320 + s * (1.0f / 9360 + s * (-1.0f / 75600)))))));
    const float tail =
        t *
        (0.254829592f + t * (-0.284496736f + t * (1.421413741f + t * (-1.453152027f + t * 1.061405429f))));
    const float far = 1.0f - tail * bg_expf(-s);
    return copysignf(a < 0.8f ? 1.12837917f * a * series : far, x);
}

#endif
