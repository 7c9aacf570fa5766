/* Softmax over the middle axis of [outer][count][inner]. y may be x.
 *
 * A line that holds NaN or +infinity, or nothing but -infinity, gives NaN throughout.
 */
#ifndef NDK_SOFTMAX_H
#define NDK_SOFTMAX_H

#include "ndk.h"

NDK_API void ndk_softmax(const ndk_context *context, int64_t outer, int64_t count, int64_t inner,
                         const float *x, float *y);

NDK_API void ndk_log_softmax(const ndk_context *context, int64_t outer, int64_t count, int64_t inner,
                             const float *x, float *y);

#endif
