/* The vector types and their basic operations. See simd.h. */

#if NDK_LANES == 1
typedef float vfloat;
typedef uint32_t vbits;
#else
typedef float vfloat __attribute__((vector_size(4 * NDK_LANES)));
typedef uint32_t vbits __attribute__((vector_size(4 * NDK_LANES)));
#endif

NDK_INLINE vfloat v_splat(float x) {
#if NDK_LANES == 16
    return (vfloat){x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x};
#elif NDK_LANES == 8
    return (vfloat){x, x, x, x, x, x, x, x};
#elif NDK_LANES == 4
    return (vfloat){x, x, x, x};
#else
    return x;
#endif
}

#if NDK_LANES == 1
NDK_INLINE vfloat v_load(const float *from) { return *from; }

NDK_INLINE void v_store(float *to, vfloat x) { *to = x; }
#else
typedef vfloat V(vunaligned) __attribute__((aligned(4)));

NDK_INLINE vfloat v_load(const float *from) { return *(const V(vunaligned) *)from; }

NDK_INLINE void v_store(float *to, vfloat x) { *(V(vunaligned) *)to = x; }
#endif

#if NDK_LANES < 16
/* Loads floats that are `stride` apart: `count` of them, if that is less than a vector, and then zeros. */
NDK_INLINE vfloat v_gather(const float *from, int64_t stride, int64_t count) {
#if NDK_LANES == 1
    (void)stride, (void)count;
    return *from;
#else
#define NDK_LANE(i) (count > i ? from[i * stride] : 0.0f)
#if NDK_LANES == 8
    return (vfloat){from[0],     NDK_LANE(1), NDK_LANE(2), NDK_LANE(3),
                    NDK_LANE(4), NDK_LANE(5), NDK_LANE(6), NDK_LANE(7)};
#else
    return (vfloat){from[0], NDK_LANE(1), NDK_LANE(2), NDK_LANE(3)};
#endif
#undef NDK_LANE
#endif
}

NDK_INLINE void v_scatter(float *to, int64_t stride, vfloat x, int64_t count) {
#if NDK_LANES == 1
    (void)stride, (void)count;
    *to = x;
#else
    NDK_UNROLL
    for (int i = 0; i < NDK_LANES; i++)
        if (i < count) to[i * stride] = x[i];
#endif
}
#endif

/* Loads a whole vector or, if they are fewer, `count` >= 1 floats and then zeros. */
NDK_INLINE vfloat v_load_some(const float *from, int64_t count) {
    if (count >= NDK_LANES) return v_load(from);
#if NDK_LANES == 16
    return __builtin_ia32_loadups512_mask(from, v_splat(0.0f), (uint16_t)((1u << count) - 1));
#elif NDK_LANES == 8
    typedef int32_t mask __attribute__((vector_size(32)));
    return __builtin_ia32_maskloadps256((const vfloat *)from,
                                        (mask){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)count);
#else
    return v_gather(from, 1, count);
#endif
}

NDK_INLINE void v_store_some(float *to, vfloat x, int64_t count) {
    if (count >= NDK_LANES) {
        v_store(to, x);
        return;
    }
#if NDK_LANES == 16
    __builtin_ia32_storeups512_mask(to, x, (uint16_t)((1u << count) - 1));
#elif NDK_LANES == 8
    /* AMD's masked store is slower than these. */
    if (count & 4) {
        *(vunaligned_4 *)to = (vfloat_4){x[0], x[1], x[2], x[3]};
        x = v_shuffle(x, x, 4, 5, 6, 7, 4, 5, 6, 7);
        to += 4;
    }
    if (count & 3) to[0] = x[0];
    if (count & 2) to[1] = x[1];
    if ((count & 3) == 3) to[2] = x[2];
#else
    v_scatter(to, 1, x, count);
#endif
}

NDK_INLINE vbits v_to_bits(vfloat x) {
    vbits bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

NDK_INLINE vfloat v_from_bits(vbits bits) {
    vfloat x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

#if NDK_LANES > 1
NDK_INLINE vfloat V(v_blend)(vbits mask, vfloat yes, vfloat no) {
    return (vfloat)((mask & (vbits)yes) | (~mask & (vbits)no));
}
#endif

/* a * b + c. It names the instruction, because strict -std modes stop the compiler from fusing the two. */
NDK_INLINE vfloat v_fma(vfloat a, vfloat b, vfloat c) {
#if NDK_LANES >= 8 && NDK_GENERIC_FMA
    return __builtin_elementwise_fma(a, b, c);
#elif NDK_LANES == 16
    enum { CURRENT_ROUNDING = 4 };
    return __builtin_ia32_vfmaddps512_mask(a, b, c, UINT16_MAX, CURRENT_ROUNDING);
#elif NDK_LANES == 8
    return __builtin_ia32_vfmaddps256(a, b, c);
#elif NDK_LANES == 4 && defined(__aarch64__)
    return (vfloat)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b);
#else
    return a * b + c;
#endif
}

/* v_fma for a loop that fills the registers with sums. Left to itself, GCC shuffles and spills them. */
NDK_INLINE vfloat v_accumulate(vfloat sum, vfloat a, vfloat b) {
#if NDK_LANES == 16
    __asm__ volatile("vfmadd231ps {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(a), "v"(b));
#elif NDK_LANES == 8
    __asm__ volatile("vfmadd231ps {%2, %1, %0|%0, %1, %2}" : "+x"(sum) : "x"(a), "x"(b));
#else
    sum = v_fma(a, b, sum);
    NDK_SETTLE(sum);
#endif
    return sum;
}

/* Both give `b` if either argument is NaN. */
NDK_INLINE vfloat v_max(vfloat a, vfloat b) {
#if NDK_LANES == 16
    __asm__("vmaxps {%2, %1, %0|%0, %1, %2}" : "=v"(a) : "v"(a), "v"(b));
    return a;
#elif NDK_LANES == 8
    return __builtin_ia32_maxps256(a, b);
#else
    return v_select(a > b, a, b);
#endif
}

NDK_INLINE vfloat v_min(vfloat a, vfloat b) {
#if NDK_LANES == 16
    __asm__("vminps {%2, %1, %0|%0, %1, %2}" : "=v"(a) : "v"(a), "v"(b));
    return a;
#elif NDK_LANES == 8
    return __builtin_ia32_minps256(a, b);
#else
    return v_select(a < b, a, b);
#endif
}

NDK_INLINE vfloat v_abs(vfloat x) { return v_from_bits(v_to_bits(x) & 0x7fffffffu); }

NDK_INLINE float v_sum(vfloat x) {
#if NDK_LANES == 16
    x += v_shuffle(x, x, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7);
    return v_sum_8((vfloat_8){x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]});
#elif NDK_LANES == 8
    x += v_shuffle(x, x, 4, 5, 6, 7, 0, 1, 2, 3);
    x += v_shuffle(x, x, 2, 3, 0, 1, 6, 7, 4, 5);
    return x[0] + x[1];
#elif NDK_LANES == 4
    return (x[0] + x[2]) + (x[1] + x[3]);
#else
    return x;
#endif
}
