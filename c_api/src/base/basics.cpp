#include "base/basics.h"

#include "base/boundary.h"
#include "ndcore/array.h"

namespace nd {
namespace {

Arrays pass_through(const Backward &b) { return {b.grad()}; }

const Op IDENTITY(
    "Identity", [](const Arrays &in, const Attrs &) { return Arrays{copied(in[0])}; }, pass_through);

const Op CAST(
    "Cast",
    [](const Arrays &in, const Attrs &attrs) {
        nd_dtype dtype = attrs.dtype("dtype");
        if (is(in[0].dtype(), COMPLEX) && is(dtype, REAL))
            fail(ND_ERROR_TYPE, "converting to ", dtype, " would lose the imaginary parts: use real or abs");
        return Arrays{copied(in[0], dtype)};
    },
    pass_through);

const Op DETACH("Detach", [](const Arrays &in, const Attrs &) { return Arrays{alias(in[0])}; });

template <class T> Array weak(nd_dtype dtype, std::initializer_list<T> parts) {
    Array made = empty({}, dtype);
    T *next = made.data<T>();
    for (T part : parts) *next++ = part;
    made->weak = true;
    return made;
}

Array readable(const Array &x) {
    will_read(x);
    return x;
}

} // namespace

Array copy(const Array &x) { return apply(IDENTITY, {x}); }

Array astype(const Array &x, nd_dtype dtype) {
    return x.dtype() == dtype && !x->weak ? x : apply(CAST, {x}, {{"dtype", dtype}});
}

Array detach(const Array &x) {
    WithModes untaped({false, modes().training, modes().tracer});
    return apply(DETACH, {x});
}

} // namespace nd

using namespace nd;

void nd_array_free(nd_array *x) { Array::adopt(x); }

void nd_array_retain(nd_array *x) { Array(x).release(); }

nd_status nd_get_dtype(const nd_array *x, nd_dtype *out) {
    return answer(__func__, {}, out, [&] { return required(x, "x")->dtype; });
}

nd_status nd_get_device(const nd_array *x, nd_device *out) {
    return answer(__func__, {}, out, [&] { return required(x, "x"), ND_DEVICE_CPU; });
}

nd_status nd_get_ndim(const nd_array *x, int64_t *out) {
    return answer(__func__, {}, out, [&] { return required(x, "x")->shape.size(); });
}

nd_status nd_get_size(const nd_array *x, int64_t *out) {
    return answer(__func__, {}, out, [&] { return count_of(measured(required(x, "x"))); });
}

nd_status nd_get_shape(const nd_array *x, const int64_t **out, size_t *out_count) {
    return give_dims(__func__, {}, out, out_count, [&] { return measured(required(x, "x")); });
}

nd_status nd_get_strides(const nd_array *x, const int64_t **out, size_t *out_count) {
    return give_dims(__func__, {}, out, out_count, [&] { return required(x, "x")->strides; });
}

nd_status nd_is_contiguous(const nd_array *x, bool *out) {
    return answer(__func__, {}, out, [&] { return required(x, "x")->contiguous; });
}

nd_status nd_is_readonly(const nd_array *x, bool *out) {
    return answer(__func__, {}, out, [&] { return required(x, "x")->readonly; });
}

nd_status nd_scalar_bool(bool value, nd_array **out) {
    return give(__func__, {}, out, [&] { return weak<Bool>(ND_DTYPE_BOOL, {value}); });
}

nd_status nd_scalar_int(int64_t value, nd_array **out) {
    return give(__func__, {}, out, [&] { return scalar_int(value); });
}

nd_status nd_scalar_uint(uint64_t value, nd_array **out) {
    return give(__func__, {}, out,
                [&] { return weak(value > INT64_MAX ? ND_DTYPE_UINT64 : ND_DTYPE_INT64, {value}); });
}

nd_status nd_scalar_float(double value, nd_array **out) {
    return give(__func__, {}, out, [&] { return scalar(value); });
}

nd_status nd_scalar_complex(double real, double imag, nd_array **out) {
    return give(__func__, {}, out, [&] { return weak(ND_DTYPE_COMPLEX128, {real, imag}); });
}

nd_status nd_to_bool(const nd_array *x, bool *out) {
    return answer(__func__, {x}, out, [&] {
        if (readable(x).size() != 1)
            fail(ND_ERROR_VALUE, "only an array of one element is true or false: use any or all");
        return bool(*cast(x, ND_DTYPE_BOOL).data<Bool>());
    });
}

nd_status nd_to_int(const nd_array *x, int64_t *out) {
    return answer(__func__, {x}, out, [&] { return int_of(readable(x)); });
}

nd_status nd_to_float(const nd_array *x, double *out) {
    return answer(__func__, {x}, out, [&] { return float_of(readable(x)); });
}

nd_status nd_copy(const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return copy(x); });
}

nd_status nd_astype(const nd_array *x, nd_dtype dtype, bool copy, nd_device device, nd_array **out) {
    return give(__func__, {x}, out, [&] {
        require_cpu(device);
        Array result = astype(x, dtype_from(dtype, required(x, "x")->dtype));
        return copy && result == x ? nd::copy(x) : result;
    });
}
