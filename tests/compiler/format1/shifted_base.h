/* One run of a model, and how it fails. */
#ifndef BG_BASE_H
#define BG_BASE_H

#include "shifted_ndk.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#ifdef NDK_PORTABLE
#define BG_FUNCTION static inline
#define BG_LOOP static
#define BG_ALIGNED
#else
#define BG_FUNCTION static inline __attribute__((unused))
#define BG_LOOP static inline __attribute__((always_inline))
#define BG_ALIGNED __attribute__((aligned(BG_ALIGNMENT)))
#if !defined(__clang__) && defined(__OPTIMIZE__)
/* At -O2, GCC leaves alone any loop that has a remainder or a condition. None of these changes a result. */
#pragma GCC optimize("tree-vectorize", "vect-cost-model=dynamic", "no-trapping-math", "no-math-errno")
#endif
#endif

#define BG_ALIGNMENT 64
#define BG_MESSAGE_SIZE 256

enum { BG_BAD_INPUT = 1, BG_NO_MEMORY, BG_BAD_WEIGHTS };

typedef struct bg_run {
    const shifted_ndk_context *context;
    const char *weights;
    char *arena;               /* All its memory, if it allocates nothing. */
    struct bg_buffer *buffers; /* Otherwise, these. */
    char *message;             /* May be null. */
    int avx2;
} bg_run;

BG_FUNCTION int bg_fail(char *message, int status, const char *format, ...) {
    if (message) {
        va_list values;
        va_start(values, format);
        vsnprintf(message, BG_MESSAGE_SIZE, format, values);
        va_end(values);
    }
    return status;
}

BG_FUNCTION int bg_is_dimension(bg_run *run, const char *what, int64_t size) {
    if (size >= 0 && size <= INT32_MAX) return 1;
    bg_fail(run->message, BG_BAD_INPUT, "%s is %lld, and must be from 0 to 2147483647", what,
            (long long)size);
    return 0;
}

BG_FUNCTION char *bg_align(void *memory) { return (char *)memory + (0 - (uintptr_t)memory) % BG_ALIGNMENT; }

BG_FUNCTION int64_t bg_room(int64_t bytes) {
    return (bytes + BG_ALIGNMENT - 1) / BG_ALIGNMENT * BG_ALIGNMENT;
}

/* An empty tensor may have a null pointer. */
BG_FUNCTION void bg_copy(void *to, const void *from, int64_t bytes) {
    if (bytes > 0) memcpy(to, from, (size_t)bytes);
}

#endif
