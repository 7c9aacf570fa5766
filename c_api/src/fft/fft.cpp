// Fourier transforms. One over several axes is one Op for each.
#include "ndcore/fft.h"

#include <cmath>

#include "arrange/arrange.h"
#include "base/boundary.h"
#include "fft/transform.h"

namespace nd {
namespace {

enum Form { COMPLEX_TO_COMPLEX, FROM_REAL, TO_REAL };

// `x`, cut or padded with zeros to this length.
Array fitted(const Array &x, int64_t axis, int64_t length, nd_dtype dtype) {
    if (length <= x.length(axis)) return cast(slice(x, axis, 0, length), dtype);
    Dims shape = x.shape();
    shape[axis] = length;
    Array padded = zeros(shape, dtype);
    copy_into(slice(padded, axis, 0, x.length(axis)), x);
    return padded;
}

// An `n` of -1 is the length of the input.
Arrays fourier(const Arrays &in, const Attrs &attrs) {
    const Array &x = in[0];
    const int64_t form = choice_from(attrs.integer("form"), TO_REAL, "form");
    const int64_t norm = choice_from(attrs.integer("norm"), ND_FFT_NORM_FORWARD, "norm");
    const int64_t axis = axis_in(attrs.integer("axis"), x.ndim()), given = x.length(axis);
    const MaybeInt asked = attrs.maybe_int("n");
    const int64_t n = asked == -1 ? given : asked.value_or(form == TO_REAL ? 2 * (given - 1) : given);
    if (n < 1) fail(ND_ERROR_VALUE, "a transform needs at least one point, not ", n);
    if (form == FROM_REAL) require_kind(x.dtype(), ORDERED);

    const nd_dtype complex = complex_of(inexact_of(x.dtype())), real = real_of(complex);
    Dims shape = x.shape();
    shape[axis] = form == FROM_REAL ? n / 2 + 1 : n;
    Array out = empty(shape, form == TO_REAL ? real : complex);
    if (!out.size()) return {out};
    const bool inverse = attrs.flag("inverse"), divides = inverse == (norm == ND_FFT_NORM_BACKWARD);
    const double scale = 1 / (norm == ND_FFT_NORM_ORTHO ? std::sqrt(n) : divides ? n : 1);
    transform(fitted(x, axis, form == TO_REAL ? n / 2 + 1 : n, form == FROM_REAL ? real : complex), out, axis,
              inverse, scale);
    return {out};
}

Arrays frequencies(const Arrays &, const Attrs &attrs) {
    const int64_t n = attrs.integer("n");
    const bool onesided = attrs.flag("onesided");
    if (n < 1) fail(ND_ERROR_VALUE, "there must be at least one sample, not ", n);
    require_kind(attrs.dtype("dtype"), FLOATING);
    Array out = empty({onesided ? n / 2 + 1 : n}, ND_DTYPE_FLOAT64);
    const double step = 1 / (n * attrs.real("d"));
    for (int64_t i = 0; i < out.size(); ++i)
        out.data<double>()[i] = (onesided || i < n - n / 2 ? i : i - n) * step;
    return {cast(out, attrs.dtype("dtype"))};
}

Array shifted(const Array &x, const Attrs &attrs, bool back) {
    const MaybeDims given = attrs.maybe_dims("axes");
    const Dims axes = given ? *given : axes_in({}, x.ndim());
    Dims shifts;
    for (int64_t axis : axes) shifts.push_back(x.length(axis) / (back == attrs.flag("inverse") ? 2 : -2));
    return axes.empty() ? copied(x) : roll(x, shifts, axes);
}

const Op FOURIER("Fourier", fourier), FREQUENCIES("FourierFrequencies", frequencies);
const Op SHIFT(
    "FourierShift", [](const Arrays &in, const Attrs &attrs) { return Arrays{shifted(in[0], attrs, false)}; },
    [](const Backward &b) { return Arrays{shifted(b.grad(), b.attrs(), true)}; });

Array along(const Array &x, MaybeInt n, int64_t axis, int64_t norm, Form form, bool inverse) {
    return apply(FOURIER, {x},
                 {{"n", n}, {"axis", axis}, {"norm", norm}, {"form", form}, {"inverse", inverse}});
}

Array along_one(const Array &x, nd_maybe_int n, int64_t axis, int64_t norm, Form form, bool inverse) {
    if (n && *n < 1) fail(ND_ERROR_VALUE, "a transform needs at least one point, not ", *n);
    return along(x, maybe_int(n), axis, norm, form, inverse);
}

// The last axis is the real one. Without `axes`, `s` is for the last axes.
Array along_many(Array x, const MaybeDims &s, const MaybeDims &given, int64_t norm, Form form, bool inverse) {
    choice_from(norm, ND_FFT_NORM_FORWARD, "norm");
    Dims axes = given.value_or(Dims());
    for (int64_t axis = given ? 0 : s ? -s->size() : -x.ndim(); axis < 0; ++axis) axes.push_back(axis);
    if (s && s->size() != axes.size())
        fail(ND_ERROR_VALUE, "the lengths ", *s, " do not match the axes ", axes);
    if (axes.empty() && form != COMPLEX_TO_COMPLEX) fail(ND_ERROR_VALUE, "a real transform needs an axis");
    if (axes.empty()) return copy(astype(x, complex_of(inexact_of(x.dtype()))));
    for (int64_t step = 0, last = axes.size() - 1; step <= last; ++step) {
        int64_t i = form == TO_REAL ? step : last - step;
        x = along(x, s ? MaybeInt((*s)[i]) : std::nullopt, axes[i], norm,
                  i == last ? form : COMPLEX_TO_COMPLEX, inverse);
    }
    return x;
}

} // namespace
} // namespace nd

using namespace nd;

#define ND_ALONG_ONE(name, form, inverse)                                                                    \
    nd_status name(const nd_array *x, nd_maybe_int n, int64_t axis, nd_fft_norm norm, nd_array **out) {      \
        return give(__func__, {x}, out, [&] { return along_one(x, n, axis, norm, form, inverse); });         \
    }
ND_ALONG_ONE(nd_fft_fft, COMPLEX_TO_COMPLEX, false)
ND_ALONG_ONE(nd_fft_ifft, COMPLEX_TO_COMPLEX, true)
ND_ALONG_ONE(nd_fft_rfft, FROM_REAL, false)
ND_ALONG_ONE(nd_fft_irfft, TO_REAL, true)
ND_ALONG_ONE(nd_fft_hfft, TO_REAL, false)
ND_ALONG_ONE(nd_fft_ihfft, FROM_REAL, true)

#define ND_ALONG_MANY(name, form, inverse)                                                                   \
    nd_status name(const nd_array *x, const int64_t *s, size_t s_count, const int64_t *axes,                 \
                   size_t axes_count, nd_fft_norm norm, nd_array **out) {                                    \
        return give(__func__, {x}, out, [&] {                                                                \
            return along_many(x, maybe_dims(s, s_count), maybe_dims(axes, axes_count), norm, form, inverse); \
        });                                                                                                  \
    }
ND_ALONG_MANY(nd_fft_fftn, COMPLEX_TO_COMPLEX, false)
ND_ALONG_MANY(nd_fft_ifftn, COMPLEX_TO_COMPLEX, true)
ND_ALONG_MANY(nd_fft_rfftn, FROM_REAL, false)
ND_ALONG_MANY(nd_fft_irfftn, TO_REAL, true)

#define ND_FREQUENCIES(name, onesided)                                                                       \
    nd_status name(int64_t n, double d, nd_dtype dtype, nd_device device, nd_array **out) {                  \
        return give(__func__, {}, out, [&] {                                                                 \
            require_cpu(device);                                                                             \
            dtype = dtype_from(dtype, ND_DTYPE_FLOAT64);                                                     \
            return apply(FREQUENCIES, {}, {{"n", n}, {"d", d}, {"dtype", dtype}, {"onesided", onesided}});   \
        });                                                                                                  \
    }
ND_FREQUENCIES(nd_fft_fftfreq, false)
ND_FREQUENCIES(nd_fft_rfftfreq, true)

#define ND_SHIFT(name, inverse)                                                                              \
    nd_status name(const nd_array *x, const int64_t *axes, size_t axes_count, nd_array **out) {              \
        return give(__func__, {x}, out, [&] {                                                                \
            return apply(SHIFT, {x}, {{"axes", maybe_dims(axes, axes_count)}, {"inverse", inverse}});        \
        });                                                                                                  \
    }
ND_SHIFT(nd_fft_fftshift, false)
ND_SHIFT(nd_fft_ifftshift, true)
