/* Winograd's convolution on NHWC tensors: a 3 x 3 kernel, stride 1, no dilation, one group, any padding, and
 * channel counts that are multiples of 16.
 *
 * `tile` is the side of the square of outputs that is computed at once, 2 or 4. Tile 4 does a quarter of the
 * multiplications on weights 4 times the size; tile 2 does 4/9 of them on weights 16/9 the size. With at
 * least 32 channels each way, take 4 where the output has 144 pixels or more, else 2 where it has 25 or more.
 * A NaN or infinity in the input spoils every output of the tiles that read it.
 */
#ifndef NDK_WINOGRAD_H
#define NDK_WINOGRAD_H

#include "activation.h"
#include "conv_shape.h"

/* The weights are (tile + 2)^2 packed matrices (see gemm.h) of in_channels x out_channels. From OIHW `w`:
 *
 *     [pack(u) for u in np.einsum("ap,oipq,bq->abio", G, w, G).reshape(-1, in_channels, out_channels)]
 *
 * For tile 2, G = [[1, 0, 0], [1/2, 1/2, 1/2], [1/2, -1/2, 1/2], [0, 0, 1]].
 * For tile 4, G has the row [1, p, p^2] / prod(p - q for the other points q) for each point p of
 * (0, 5/8, -5/8, 3/2, -3/2), and then the row [0, 0, 1].
 */
NDK_API void ndk_winograd_pack(const ndk_context *context, int tile, int64_t out_channels,
                               int64_t in_channels, const float *weights, float *packed);

/* At most threads * (tile + 2)^2 * 64 * (in_channels + out_channels + 32). */
NDK_API int64_t ndk_winograd_scratch(const ndk_context *context, const ndk_conv_shape *shape, int tile);

NDK_API void ndk_winograd(const ndk_context *context, const ndk_conv_shape *shape, int tile, const float *x,
                          const float *packed, float *y, const ndk_epilogue *epilogue, float *scratch);

#endif
