/* The shape of a 2-D convolution, for inference and for training. */
#ifndef NDK_CONV_SHAPE_H
#define NDK_CONV_SHAPE_H

#include "ndk.h"

/* Both channel counts cover all groups, and are multiples of `groups`. Unpacked weights are OIHW:
 * [out_channels][in_channels / groups][kernel_h][kernel_w]. Padding is zeros. */
typedef struct ndk_conv_shape {
    int64_t batch, in_channels, out_channels, groups;
    ndk_window window;
} ndk_conv_shape;

#endif
