// The kernels that convert elements, and that gather, scatter and transpose them.
#include <algorithm>
#include <cstring>
#include <xsimd/xsimd.hpp>

#include "base/vectorize.h"

namespace nd {
namespace {

// C++ leaves a float that does not fit an integer undefined. Here it saturates, and NaN becomes zero.
template <class To, class From> To converted(From value) {
    if constexpr (is_bool<To>) {
        return value != From{};
    } else if constexpr (is_complex<To> && is_complex<From>) {
        return To(value);
    } else if constexpr (is_complex<To>) {
        return To(converted<typename To::value_type>(value));
    } else if constexpr (is_complex<From>) {
        return converted<To>(value.real());
    } else if constexpr (is_integer<To> && is_float<From>) {
        using Limits = std::numeric_limits<To>;
        if (value >= From(Limits::max())) return Limits::max();
        return value > From(Limits::min()) ? To(value) : value != value ? To(0) : Limits::min();
    } else {
        return To(value);
    }
}

template <class To, class From> void convert_row(void *out, const void *const *in, unsigned, int64_t count) {
    auto *__restrict to = static_cast<Stored<To> *>(out);
    const auto *__restrict from = static_cast<const Stored<From> *>(in[0]);
    int64_t i = 0;
    if constexpr (std::is_same_v<To, From>) return (void)std::memmove(out, in[0], count * sizeof(To));
    if constexpr (is_integer<To> && is_float<From>) {
        // The compiler cannot vectorize saturation, so blocks that need none are converted without it.
        using Lanes = xsimd::batch<From>;
        using Narrow = std::conditional_t<(sizeof(To) < 4), To, int32_t>;
        constexpr From low = std::is_signed_v<To> ? std::numeric_limits<Narrow>::min() : 0;
        constexpr From high = From(std::numeric_limits<Narrow>::max()) + 1;
        for (constexpr int64_t BLOCK = 32; i + BLOCK <= count; i += BLOCK) {
            typename Lanes::batch_bool_type inside(true);
            for (int64_t j = 0; j < BLOCK; j += Lanes::size) {
                const Lanes x = Lanes::load_unaligned(from + i + j);
                inside = inside & (x >= low) & (x < high);
            }
            if (!xsimd::all(inside)) break;
#pragma GCC unroll 1
            for (int64_t j = 0; j < BLOCK; ++j) to[i + j] = To(int32_t(from[i + j]));
        }
    }
    for (; i < count; ++i) to[i] = converted<To>(From(from[i]));
}

template <class To, class From> constexpr Row converter() {
    if constexpr (!is_built<To> || !is_built<From>)
        return nullptr;
    else if constexpr (is_integer<To> && is_integer<From>)
        return convert_row<Signless<To>,
                           std::conditional_t<(sizeof(To) > sizeof(From)), From, Signless<From>>>;
    else
        return convert_row<To, From>;
}

struct Converters {
    Row from[DTYPE_COUNT];
};
template <class To, class... From> constexpr Converters converters_to(TypeList<From...>) {
    return {{converter<To, From>()...}};
}
template <class... To> Row find_converter(TypeList<To...>, nd_dtype to, nd_dtype from) {
    static constexpr Converters table[] = {converters_to<To>(Elements{})...};
    return table[to].from[from];
}

void turn(Plane &plane) { std::swap(plane.step, plane.leap); }

Plane moved(Plane plane, int64_t x, int64_t y) {
    return {plane.data + x * plane.step + y * plane.leap, plane.step, plane.leap};
}

template <int size> void copy_each(Plane to, Plane from, int64_t width, int64_t height) {
    if (width < 8 && width < height) turn(to), turn(from), std::swap(width, height);
    for (int64_t y = 0; y < height; ++y) {
        char *__restrict target = to.data + y * to.leap;
        const char *__restrict source = from.data + y * from.leap;
        if (to.step == size && from.step == size) {
            std::memcpy(target, source, width * size);
        } else if (to.step == size && from.step == 0) {
            for (int64_t x = 0; x < width; ++x) std::memcpy(target + x * size, source, size);
        } else if (to.step == size && from.step == 2 * size) {
            for (int64_t x = 0; x < width; ++x) std::memcpy(target + x * size, source + 2 * x * size, size);
        } else if (to.step == size && from.step == -size) {
            for (int64_t x = 0; x < width; ++x) std::memcpy(target + x * size, source - x * size, size);
        } else if (to.step == size) {
#pragma GCC unroll 4
            for (int64_t x = 0; x < width; ++x) std::memcpy(target + x * size, source + x * from.step, size);
        } else {
#pragma GCC unroll 4
            for (int64_t x = 0; x < width; ++x)
                std::memcpy(target + x * to.step, source + x * from.step, size);
        }
    }
}

// Where the rows of `to` and the columns of `from` are contiguous, squares are transposed in registers.
template <class T> void copy_crossed(Plane to, Plane from, int64_t width, int64_t height) {
    using Lanes = std::conditional_t<(sizeof(xsimd::batch<T>) > 32),
                                     xsimd::make_sized_batch_t<T, 32 / sizeof(T)>, xsimd::batch<T>>;
    constexpr int64_t SIZE = sizeof(T), SIDE = Lanes::size;
    if (to.leap == SIZE && from.step == SIZE) turn(to), turn(from), std::swap(width, height);
    if (to.step != SIZE || from.leap != SIZE || from.step == 0)
        return copy_each<SIZE>(to, from, width, height);
    const int64_t wide = width / SIDE * SIDE, high = height / SIDE * SIDE;
    for (int64_t x = 0; x < wide; x += SIDE)
        for (int64_t y = 0; y < high; y += SIDE) {
            Lanes square[SIDE];
            for (int64_t i = 0; i < SIDE; ++i)
                square[i] = Lanes::load_unaligned(reinterpret_cast<T *>(moved(from, x + i, y).data));
            xsimd::transpose(square, square + SIDE);
            for (int64_t i = 0; i < SIDE; ++i)
                square[i].store_unaligned(reinterpret_cast<T *>(moved(to, x, y + i).data));
        }
    if (wide < width) copy_each<SIZE>(moved(to, wide, 0), moved(from, wide, 0), width - wide, height);
    if (high < height) copy_each<SIZE>(moved(to, 0, high), moved(from, 0, high), wide, height - high);
}

} // namespace

namespace ND_ISA {

Row conversion(nd_dtype to, nd_dtype from) { return find_converter(Elements{}, to, from); }

void copy_tile(Plane to, Plane from, int64_t width, int64_t height, int64_t size) {
    if (height > 1 && from.leap == 0 && to.step == size && to.leap == width * size) {
        // One row, repeated: double what there is.
        copy_tile(to, from, width, 1, size);
        for (int64_t done = to.leap, all = height * to.leap; done < all; done *= 2)
            std::memcpy(to.data + done, to.data, std::min(done, all - done));
        return;
    }
    switch (size) {
    case 1: return copy_each<1>(to, from, width, height);
    case 2: return copy_each<2>(to, from, width, height);
    case 4: return copy_crossed<float>(to, from, width, height);
    case 8: return copy_crossed<double>(to, from, width, height);
    default: return copy_each<16>(to, from, width, height);
    }
}

} // namespace ND_ISA
} // namespace nd
