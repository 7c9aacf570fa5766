/* How kernels apply an epilogue: they clamp in registers, and leave other activations to a second pass. */
#ifndef NDK_FINISH_H
#define NDK_FINISH_H

#include "activation.h"
#include "common.h"

typedef struct ndk_finish {
    const float *bias, *residual;
    int clamps;
    float low, high;
    const ndk_activation *afterwards; /* Null if clamping is all there is to do. */
} ndk_finish;

static inline ndk_finish ndk_finish_of(const ndk_epilogue *epilogue) {
    ndk_finish finish = {NULL, NULL, 0, -INFINITY, INFINITY, NULL};
    if (!epilogue) return finish;
    finish.bias = epilogue->bias;
    finish.residual = epilogue->residual;
    if (epilogue->activation.function == NDK_RELU) {
        finish.clamps = 1;
        finish.low = 0.0f;
    } else if (epilogue->activation.function == NDK_CLIP) {
        finish.clamps = 1;
        finish.low = epilogue->activation.alpha;
        finish.high = epilogue->activation.beta;
    } else if (epilogue->activation.function != NDK_IDENTITY) {
        finish.afterwards = &epilogue->activation;
    }
    return finish;
}

#endif
