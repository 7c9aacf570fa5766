/* Discrete Fourier transforms. `n` and `s` are lengths of the signal, to which it is cut or padded with
 * zeros. */
#ifndef NDCORE_FFT_H
#define NDCORE_FFT_H

#include "types.h"

/** Which direction of a transform is divided by its length. */
typedef enum nd_fft_norm {
    ND_FFT_NORM_BACKWARD = 0,
    /** Each is divided by the square root. */
    ND_FFT_NORM_ORTHO = 1,
    ND_FFT_NORM_FORWARD = 2
} nd_fft_norm;

/** The transform along one axis. */
ND_API nd_status nd_fft_fft(const nd_array *x, nd_maybe_int n, int64_t axis, nd_fft_norm norm,
                            nd_array **out);

/** The inverse of fft. */
ND_API nd_status nd_fft_ifft(const nd_array *x, nd_maybe_int n, int64_t axis, nd_fft_norm norm,
                             nd_array **out);

/** The transform along several axes. */
ND_API nd_status nd_fft_fftn(const nd_array *x, const int64_t *s, size_t s_count, const int64_t *axes,
                             size_t axes_count, nd_fft_norm norm, nd_array **out);

/** The inverse of fftn. */
ND_API nd_status nd_fft_ifftn(const nd_array *x, const int64_t *s, size_t s_count, const int64_t *axes,
                              size_t axes_count, nd_fft_norm norm, nd_array **out);

/** The transform of real numbers, without its negative frequencies. */
ND_API nd_status nd_fft_rfft(const nd_array *x, nd_maybe_int n, int64_t axis, nd_fft_norm norm,
                             nd_array **out);

/** The inverse of rfft. */
ND_API nd_status nd_fft_irfft(const nd_array *x, nd_maybe_int n, int64_t axis, nd_fft_norm norm,
                              nd_array **out);

/** The transform of real numbers along several axes, without the negative frequencies of the last. */
ND_API nd_status nd_fft_rfftn(const nd_array *x, const int64_t *s, size_t s_count, const int64_t *axes,
                              size_t axes_count, nd_fft_norm norm, nd_array **out);

/** The inverse of rfftn. */
ND_API nd_status nd_fft_irfftn(const nd_array *x, const int64_t *s, size_t s_count, const int64_t *axes,
                               size_t axes_count, nd_fft_norm norm, nd_array **out);

/** The real transform of a signal with Hermitian symmetry, given by its first half. */
ND_API nd_status nd_fft_hfft(const nd_array *x, nd_maybe_int n, int64_t axis, nd_fft_norm norm,
                             nd_array **out);

/** The inverse of hfft. */
ND_API nd_status nd_fft_ihfft(const nd_array *x, nd_maybe_int n, int64_t axis, nd_fft_norm norm,
                              nd_array **out);

/** The frequencies of fft for `n` samples that are `d` apart. */
ND_API nd_status nd_fft_fftfreq(int64_t n, double d, nd_dtype dtype, nd_device device, nd_array **out);

/** The frequencies of rfft for `n` samples that are `d` apart. */
ND_API nd_status nd_fft_rfftfreq(int64_t n, double d, nd_dtype dtype, nd_device device, nd_array **out);

/** A spectrum with frequency zero moved to the middle. Null `axes` means all of them. */
ND_API nd_status nd_fft_fftshift(const nd_array *x, const int64_t *axes, size_t axes_count, nd_array **out);

/** The inverse of fftshift. */
ND_API nd_status nd_fft_ifftshift(const nd_array *x, const int64_t *axes, size_t axes_count, nd_array **out);

#endif
