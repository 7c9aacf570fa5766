// The kernels of reductions. They add in the same order on every instruction set.
#include "math/fold.h"

#include <algorithm>
#include <cstring>

#include "base/vectorize.h"

namespace nd {
namespace {

#if defined(__AVX512F__)
constexpr int REGISTER = 64;
#elif defined(__AVX2__)
constexpr int REGISTER = 32;
#else
constexpr int REGISTER = 16;
#endif

template <class T, int bytes> struct Vector { typedef T type __attribute__((vector_size(bytes))); };

template <class V> V load(const void *from) {
    V value;
    std::memcpy(static_cast<void *>(&value), from, sizeof value);
    return value;
}

template <class T> using Total = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

struct Sum {
    template <class T> using Result = Total<T>;
    template <class T> static T join(T a, T b) { return a + b; }
};

struct Product {
    template <class T> using Result = Total<T>;
    template <class T> static T join(T a, T b) { return a * b; }
};

template <bool greatest> struct Extreme {
    template <class T> using Result = Stored<T>;
    template <class T> static auto beats(T a, T b) { return greatest ? a > b : a < b; }
    // A NaN in `a` stays, and one in `b` sets every bit.
    template <class T> static T join(T a, T b) {
        const T winner = beats(b, a) ? b : a;
        if constexpr (std::is_arithmetic_v<T>)
            return b == b ? winner : b;
        else
            return T(decltype(b != b)(winner) | (b != b));
    }
};

// For values that are never NaN.
template <class F> struct Plain {
    template <class T> static T join(T a, T b) { return F::beats(b, a) ? b : a; }
};

template <class F, class T> using ResultOf = typename F::template Result<T>;

// A product that meets a zero must stay zero, although the other factors would overflow by themselves.
template <class F, class T> constexpr bool is_ordered = std::is_same_v<F, Product> && !std::is_integral_v<T>;

template <class F, class T, class R = ResultOf<F, T>> R in_turn(const Stored<T> *in, int64_t length) {
    R result = R(T(in[0]));
    for (int64_t i = 1; i < length; ++i) result = F::join(result, R(T(in[i])));
    return result;
}

// Joins the upper half of the lanes to the lower, until one is left.
template <class F, class T, int bytes> T collapse(typename Vector<T, bytes>::type lanes) {
    if constexpr (bytes == 2 * sizeof(T)) {
        return F::join(T(lanes[0]), T(lanes[1]));
    } else {
        using Half = typename Vector<T, bytes / 2>::type;
        const char *both = reinterpret_cast<const char *>(&lanes);
        return collapse<F, T, bytes / 2>(F::join(load<Half>(both), load<Half>(both + bytes / 2)));
    }
}

// 128 bytes of running results.
template <class F, class T> struct Strip {
    using V = typename Vector<T, REGISTER>::type;
    static constexpr int PARTS = 128 / REGISTER, SIZE = 128 / sizeof(T), LANES = SIZE / PARTS;

    static Strip at(const T *in) {
        Strip strip;
        for (int i = 0; i < PARTS; ++i) strip.parts[i] = load<V>(in + i * LANES);
        return strip;
    }
    Strip join(const Strip &other) const {
        Strip strip;
        for (int i = 0; i < PARTS; ++i) strip.parts[i] = F::join(parts[i], other.parts[i]);
        return strip;
    }
    // Up to 64 strips are taken in turn, by twos, and more are halved, so that errors grow as a logarithm.
    static Strip over(const T *in, int64_t count) {
        if (count > 64) return halves(in, count);
        Strip strip = count % 2 ? at(in) : at(in).join(at(in + SIZE));
        for (int64_t i = 2 - count % 2; i < count; i += 2)
            strip = strip.join(at(in + i * SIZE).join(at(in + (i + 1) * SIZE)));
        return strip;
    }
    __attribute__((noinline)) static Strip halves(const T *in, int64_t count) {
        const Strip first = over(in, count / 2);
        return first.join(over(in + count / 2 * SIZE, count - count / 2));
    }
    T result() {
        for (int half = PARTS / 2; half; half /= 2)
            for (int i = 0; i < half; ++i) parts[i] = F::join(parts[i], parts[i + half]);
        return collapse<F, T, REGISTER>(parts[0]);
    }
    V parts[PARTS];
};

// For fewer elements than a strip holds.
template <class F, class T> T of_few(const T *in, int64_t length) {
    using V = typename Vector<T, 16>::type;
    constexpr int64_t LANES = 16 / sizeof(T);
    T result = in[0];
    int64_t i = 1;
    if (length >= LANES) {
        V lanes = load<V>(in);
        for (i = LANES; i + LANES <= length; i += LANES) lanes = F::join(lanes, load<V>(in + i));
        result = collapse<F, T, 16>(lanes);
    }
    for (int left = 1; left < LANES && i < length; ++left) result = F::join(result, in[i++]);
    return result;
}

template <class F, class T> ResultOf<F, T> of_row(const Stored<T> *in, int64_t length) {
    if constexpr (is_ordered<F, T>) {
        return in_turn<F, T>(in, length);
    } else if constexpr (is_float<T>) {
        using S = Strip<F, T>;
        if (length < S::SIZE) return of_few<F>(in, length);
        const int64_t rest = length % S::SIZE;
        const T most = S::over(in, length / S::SIZE).result();
        return rest ? F::join(most, of_few<F>(in + length - rest, rest)) : most;
    } else if constexpr (is_complex<T>) {
        if (length <= 32) return in_turn<F, T>(in, length);
        return of_row<F, T>(in, length / 2) + of_row<F, T>(in + length / 2, length - length / 2);
    } else if constexpr (std::is_same_v<F, Sum> && sizeof(T) <= 2) {
        // FOLD_RUN of them cannot overflow these.
        using Narrow = std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>;
        return in_turn<F, T, std::conditional_t<is_bool<T>, uint16_t, Narrow>>(in, length);
    } else {
        return in_turn<F, T>(in, length);
    }
}

template <class F, class T>
__attribute__((noinline)) void along(void *to, const void *from, int64_t rows, int64_t length) {
    auto *out = static_cast<ResultOf<F, T> *>(to);
    const auto *in = static_cast<const Stored<T> *>(from);
    for (int64_t row = 0; row < rows; ++row) out[row] = of_row<F, T>(in + row * length, length);
}

template <class F, class T>
void across(void *to, const void *from, int64_t length, int64_t width, int64_t leap) {
    using R = ResultOf<F, T>;
    R *__restrict out = static_cast<R *>(to);
    const auto *__restrict in = static_cast<const Stored<T> *>(from);
    for (int64_t x = 0; x < width; ++x) out[x] = R(T(in[x]));
    int64_t y = 1;
    if constexpr (is_float<T> && !is_ordered<F, T>) {
        // Four rows at once make a quarter of the stores, and of the additions in a chain.
        using V = typename Vector<T, REGISTER>::type;
        for (; y + 4 <= length; y += 4) {
            auto add_four = [&](auto zero, int64_t x) {
                auto at = [&](int64_t row) { return load<decltype(zero)>(in + (y + row) * leap + x); };
                const auto four = F::join(F::join(at(0), at(1)), F::join(at(2), at(3)));
                const auto all = F::join(load<decltype(zero)>(out + x), four);
                std::memcpy(out + x, &all, sizeof all);
            };
            int64_t x = 0;
            for (; x + int64_t(REGISTER / sizeof(T)) <= width; x += REGISTER / sizeof(T)) add_four(V{}, x);
            for (size_t left = 1; left < REGISTER / sizeof(T) && x < width; ++left) add_four(T{}, x++);
        }
    }
    for (; y < length; ++y)
        for (int64_t x = 0; x < width; ++x) out[x] = F::join(out[x], R(T(in[y * leap + x])));
}

// The first NaN wins.
template <class F, class T> bool displaces(T value, T best) {
    return F::beats(value, best) | ((value != value) & (best == best));
}

// The first winner among a strip or more of floats, in one pass. Each lane keeps where it met its own winner,
// as a float, which is exact for a block. It gives up, with -1, if the sum shows that there may be a NaN.
template <class F, class T> int64_t find_in_strips(const T *in, int64_t length) {
    using V = typename Vector<T, REGISTER>::type;
    constexpr int64_t LANES = REGISTER / sizeof(T);
    V here;
    for (int lane = 0; lane < LANES; ++lane) here[lane] = lane;
    // The last step ends with the row, and may overlap the one before.
    const int64_t last = length - 2 * LANES;
    V low = load<V>(in), high = load<V>(in + LANES), low_at = here, high_at = here, sum = low + high;
    auto visit = [&](int64_t first, V places) {
        const V a = load<V>(in + first), b = load<V>(in + first + LANES);
        low_at = F::beats(a, low) ? places : low_at, high_at = F::beats(b, high) ? places : high_at;
        low = F::beats(low, a) ? low : a, high = F::beats(high, b) ? high : b;
        sum += a + b;
    };
    V places = here;
    for (int64_t first = 2 * LANES; first < last; first += 2 * LANES) visit(first, places += T(2 * LANES));
    visit(last, here + T(last));
    if (const T total = collapse<Sum, T, REGISTER>(sum); total != total) return -1;
    const T winner = collapse<Plain<F>, T, REGISTER>(Plain<F>::join(low, high));
    const V nowhere = V{} + T(length);
    using Least = Plain<Extreme<false>>;
    return collapse<Least, T, REGISTER>(
        Least::join(low == winner ? low_at : nowhere, high == winner ? high_at + T(LANES) : nowhere));
}

// Finds the first block with the winner at the speed of a plain maximum, and then looks inside only that.
template <class F, class T> void find_along(int64_t *out, const void *from, int64_t rows, int64_t length) {
    constexpr int64_t BLOCK = 4096, PIECE = 32;
    const auto *in = static_cast<const Stored<T> *>(from);
    for (int64_t row = 0; row < rows; ++row, in += length) {
        Stored<T> best = T(in[0]), next;
        int64_t at = 0;
        if constexpr (is_float<T>) {
            if (length >= Strip<F, T>::SIZE && length <= BLOCK)
                if ((out[row] = find_in_strips<F>(in, length)) >= 0) continue;
        }
        for (int64_t first = 0; first < length; first += BLOCK) {
            along<F, T>(&next, in + first, 1, std::min(BLOCK, length - first));
            if (displaces<F>(next, best)) best = next, at = first;
        }
        auto wins = [&](int64_t i) { return (T(in[i]) == T(best)) | (in[i] != in[i]); };
        for (; at + PIECE < length; at += PIECE) {
            std::conditional_t<sizeof(T) == 8, int64_t, int32_t> found = 0;
#pragma GCC unroll 1
            for (int64_t i = 0; i < PIECE; ++i) found |= wins(at + i);
            if (found) break;
        }
        while (at + 1 < length && !wins(at)) ++at;
        out[row] = at;
    }
}

template <class F, class T>
void find_across(int64_t *__restrict out, const void *from, int64_t length, int64_t width, int64_t leap) {
    constexpr int64_t BLOCK = 1024;
    Stored<T> best[BLOCK];
    for (int64_t first = 0; first < width; first += BLOCK) {
        const auto *in = static_cast<const Stored<T> *>(from) + first;
        const int64_t count = std::min(BLOCK, width - first);
        for (int64_t x = 0; x < count; ++x) best[x] = T(in[x]), out[first + x] = 0;
        for (int64_t y = 1; y < length; ++y)
            for (int64_t x = 0; x < count; ++x) {
                const Stored<T> value = T(in[y * leap + x]), old = best[x];
                const int64_t change = -int64_t(displaces<F>(value, old));
                out[first + x] ^= (out[first + x] ^ y) & change;
                best[x] = F::join(old, value);
            }
    }
}

template <class F, class T> constexpr Fold kernels_of() {
    constexpr bool totals = std::is_same_v<F, Sum> || std::is_same_v<F, Product>;
    if constexpr (!is_built<T> || (is_complex<T> && !totals) || (std::is_same_v<F, Product> && !BASELINE))
        return {};
    else if constexpr (totals)
        return {along<F, T>,
                across<F, T>,
                nullptr,
                nullptr,
                kind<T> & (BOOLEAN | SIGNED) ? ND_DTYPE_INT64 : dtype_of<Total<T>>,
                is_ordered<F, T>};
    else
        return {along<F, T>, across<F, T>, find_along<F, T>, find_across<F, T>, dtype_of<T>, false};
}

template <class... T> Fold look_up(TypeList<T...>, Folding folding, nd_dtype dtype) {
    static constexpr Fold table[][DTYPE_COUNT] = {{kernels_of<Sum, T>()...},
                                                  {kernels_of<Product, T>()...},
                                                  {kernels_of<Extreme<true>, T>()...},
                                                  {kernels_of<Extreme<false>, T>()...}};
    return table[int(folding)][dtype];
}

} // namespace

namespace ND_ISA {
Fold fold_kernels(Folding folding, nd_dtype dtype) { return look_up(Elements{}, folding, dtype); }
} // namespace ND_ISA

} // namespace nd
