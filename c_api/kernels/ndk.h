/* What all the float32 kernels share.
 *
 * Files. To use NAME.h, take NAME.c where there is one, and do the same for every file that those two include
 * with quotes. Each .c file builds with `cc -O2 -c`. It holds baseline vector code and, on x86-64, AVX2 and
 * some AVX-512 code that is chosen at run time. -DNDK_NO_AVX512 leaves out the last, and -DNDK_BASELINE both;
 * -DNDK_PORTABLE gives strict C99. Every external name starts with `ndk_` and is hidden from a shared
 * library's users, unless -DNDK_EXPORT.
 *
 * Arguments. Kernels check nothing and cannot fail. Sizes and strides count floats, tensors are dense and
 * row-major unless a stride is given, and any size of a tensor may be 0. Outputs are overwritten, and overlap
 * no input unless the function allows it.
 *
 * Memory. Kernels allocate nothing and keep no state. One that needs room takes `scratch`, of as many floats
 * as its `_scratch` function reports for the same arguments, aligned to 8 bytes and with any contents.
 * Scratch, packed weights and tensors are fastest when aligned to 64 bytes.
 *
 * Results do not depend on the number of threads. They may differ in rounding between instruction sets.
 */
#ifndef NDK_H
#define NDK_H

#include <stddef.h>
#include <stdint.h>

#if !defined(NDK_PORTABLE) && !defined(__GNUC__)
#define NDK_PORTABLE
#endif

#if defined(NDK_PORTABLE) || defined(NDK_EXPORT) || defined(_WIN32)
#define NDK_HIDDEN
#else
#define NDK_HIDDEN __attribute__((visibility("hidden")))
#endif

#ifdef __cplusplus
#define NDK_API extern "C" NDK_HIDDEN
#else
#define NDK_API NDK_HIDDEN
#endif

/* One piece of a parallel loop. No two tasks that run at the same time have the same `worker`. */
typedef void (*ndk_task)(void *argument, int64_t index, int worker);

/* The caller's threads. A null context, or one with fewer than two threads, means the calling thread. */
typedef struct ndk_context {
    /* Calls task(argument, index, worker) once for each index in [0, count), in any order and with
     * 0 <= worker < threads, and returns when all have finished. Kernels never nest these calls. */
    void (*parallel_for)(void *pool, int64_t count, ndk_task task, void *argument);
    void *pool;
    int threads;
} ndk_context;

/* A window that slides over images. Output (i, j) reads, for tap (p, q), the input at
 * (i * stride_h - pad_top + p * dilation_h, j * stride_w - pad_left + q * dilation_w). What lies outside the
 * input is padding, so the output's size settles the padding at the bottom and right. Kernel sizes, strides
 * and dilations are at least 1, and padding is at least 0. */
typedef struct ndk_window {
    int64_t in_h, in_w;
    int64_t out_h, out_w;
    int64_t kernel_h, kernel_w;
    int64_t stride_h, stride_w;
    int64_t dilation_h, dilation_w;
    int64_t pad_top, pad_left;
} ndk_window;

/* The columns in one panel of packed weights, for every instruction set. */
#define NDK_PANEL 16

#endif
