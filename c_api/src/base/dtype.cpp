#include "base/dtype.h"

#include <cstring>
#include <limits>

#include "base/boundary.h"
#include "ndcore/array.h"

namespace nd {
namespace {

struct KindName {
    const char *name;
    unsigned kinds;
};
constexpr KindName KIND_NAMES[] = {{"numeric", NUMERIC},           {"bool", BOOLEAN},
                                   {"integral", INTEGRAL},         {"signed integer", SIGNED},
                                   {"unsigned integer", UNSIGNED}, {"real floating", FLOATING},
                                   {"complex floating", COMPLEX}};

// The narrowest floating-point type that holds this one's values, or is the nearest to doing so.
nd_dtype floating_for(nd_dtype dtype) {
    if (is(dtype, INEXACT)) return real_of(dtype);
    return size_of(dtype) <= 2 ? ND_DTYPE_FLOAT32 : ND_DTYPE_FLOAT64;
}

} // namespace

const char *name_of(nd_dtype dtype) {
    static const char *const names[DTYPE_COUNT] = {"bool",    "int8",      "int16",     "int32",  "int64",
                                                   "uint8",   "uint16",    "uint32",    "uint64", "float32",
                                                   "float64", "complex64", "complex128"};
    return dtype >= 0 && dtype < DTYPE_COUNT ? names[dtype] : "auto";
}

nd_dtype dtype_from(int64_t value, nd_dtype otherwise) {
    if (value >= 0 && value < DTYPE_COUNT) return nd_dtype(value);
    if (value != ND_DTYPE_AUTO) fail(ND_ERROR_TYPE, value, " is not a data type");
    if (otherwise == ND_DTYPE_AUTO) fail(ND_ERROR_TYPE, "a data type must be given");
    return otherwise;
}

nd_dtype real_of(nd_dtype dtype) {
    if (!is(dtype, COMPLEX)) return dtype;
    return dtype == ND_DTYPE_COMPLEX64 ? ND_DTYPE_FLOAT32 : ND_DTYPE_FLOAT64;
}

nd_dtype complex_of(nd_dtype dtype) {
    return real_of(dtype) == ND_DTYPE_FLOAT32 ? ND_DTYPE_COMPLEX64 : ND_DTYPE_COMPLEX128;
}

nd_dtype promote(nd_dtype a, nd_dtype b) {
    if (a > b) std::swap(a, b); // The types are numbered by kind, and then by width.
    if (a == ND_DTYPE_BOOL || kind_of(a) == kind_of(b)) return b;
    if (is(b, UNSIGNED)) {
        if (size_of(a) > size_of(b)) return a;
        return b == ND_DTYPE_UINT64 ? ND_DTYPE_FLOAT64 : nd_dtype(ND_DTYPE_INT16 + (b - ND_DTYPE_UINT8));
    }
    nd_dtype real = promote(floating_for(a), real_of(b));
    return is(b, COMPLEX) ? complex_of(real) : real;
}

void fail_dtype(nd_dtype dtype, unsigned kinds) {
    std::string wanted;
    for (const KindName &each : KIND_NAMES) {
        if ((kinds & each.kinds) != each.kinds) continue;
        kinds &= ~each.kinds;
        wanted += (wanted.empty() ? "" : kinds ? ", " : " or ") + std::string(each.name);
    }
    fail(ND_ERROR_TYPE, "the data type must be ", wanted, ", not ", dtype);
}

} // namespace nd

using namespace nd;

nd_status nd_promote_types(nd_dtype a, nd_dtype b, nd_dtype *out) {
    return answer(__func__, {}, out, [&] { return promote(dtype_from(a), dtype_from(b)); });
}

nd_status nd_promote_operands(const nd_array *const *arrays, size_t arrays_count, nd_dtype *out) {
    return answer(__func__, {arrays, arrays_count}, out,
                  [&] { return result_type(arrays_from(arrays, arrays_count)); });
}

nd_status nd_can_cast(nd_dtype from, nd_dtype to, bool *out) {
    return answer(__func__, {}, out, [&] { return promote(dtype_from(from), dtype_from(to)) == to; });
}

nd_status nd_dtype_size(nd_dtype dtype, int64_t *out) {
    return answer(__func__, {}, out, [&] { return size_of(dtype_from(dtype)); });
}

nd_status nd_dtype_is(nd_dtype dtype, const char *kind, bool *out) {
    return answer(__func__, {}, out, [&] {
        for (const KindName &each : KIND_NAMES)
            if (!std::strcmp(each.name, required(kind, "kind"))) return is(dtype_from(dtype), each.kinds);
        fail(ND_ERROR_VALUE, "'", kind, "' is not a kind of data type");
    });
}

nd_status nd_float_info(nd_dtype of, int64_t *bits, double *eps, double *max, double *min,
                        double *smallest_normal, nd_dtype *dtype) {
    return guard(__func__, {}, [&] {
        require_outputs({bits, eps, max, min, smallest_normal, dtype});
        require_kind(dtype_from(of), INEXACT);
        *dtype = real_of(of);
        *bits = 8 * size_of(*dtype);
        dispatch<FLOATING>(*dtype, [&](auto zero) {
            using Limits = std::numeric_limits<decltype(zero)>;
            *eps = Limits::epsilon();
            *max = Limits::max();
            *min = Limits::lowest();
            *smallest_normal = Limits::min();
        });
    });
}

nd_status nd_int_info(nd_dtype of, int64_t *bits, uint64_t *max, int64_t *min, nd_dtype *dtype) {
    return guard(__func__, {}, [&] {
        require_outputs({bits, max, min, dtype});
        dispatch<INTEGRAL>(dtype_from(of), [&](auto zero) {
            *max = std::numeric_limits<decltype(zero)>::max();
            *min = std::numeric_limits<decltype(zero)>::min();
        });
        *bits = 8 * size_of(of);
        *dtype = of;
    });
}
