// A draw takes the next blocks of a stream, and each element comes from a fixed place among them. A stream
// has the bits of NumPy's Philox(key=seed).
#include "random/random.h"

#include <cmath>
#include <limits>
#include <pthread.h>
#include <random>

#include "base/boundary.h"
#include "base/threads.h"
#include "ndcore/random.h"
#include "random/philox.h"

namespace nd {
namespace {

struct Stream {
    Stream(uint64_t seed, uint64_t stream, bool seeded = true) : key{seed, stream}, seeded(seeded) {}
    const PhiloxKey key;
    const bool seeded;
    std::atomic<uint64_t> next{1};
};

thread_local std::shared_ptr<void> own;

Stream &own_stream() {
    // A forked child must not repeat its parent's unpredictable numbers.
    [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] {
        if (own && !static_cast<Stream *>(own.get())->seeded) own = nullptr;
    });
    if (!own) {
        std::random_device device;
        auto word = [&] { return uint64_t(device()) << 32 | device(); };
        own = std::make_shared<Stream>(word(), word(), false);
    }
    return *static_cast<Stream *>(own.get());
}

// The blocks that one draw has to itself. Take them last, so that a failure leaves the stream where it was.
class Draw {
public:
    Draw(const Attrs &attrs, int64_t count, int64_t per_block) : blocks((count + per_block - 1) / per_block) {
        Stream &stream = attrs.context ? *static_cast<Stream *>(attrs.context.get()) : own_stream();
        key_ = stream.key;
        first_ = stream.next.fetch_add(blocks);
    }
    PhiloxBlock block(int64_t index, uint64_t attempt = 0) const {
        return philox(key_, {first_ + index, attempt, 0, 0});
    }
    // A number below `range`, by Lemire's method, given the word at `place`. Each is exactly as likely.
    uint64_t below(uint64_t range, uint64_t word, int64_t place) const {
        for (uint64_t attempt = 1;; word = block(place / 4, attempt++)[place % 4]) {
            __uint128_t scaled = __uint128_t(word) * range;
            if (uint64_t(scaled) >= range || uint64_t(scaled) >= -range % range) return scaled >> 64;
        }
    }

    const int64_t blocks;

private:
    PhiloxKey key_;
    uint64_t first_;
};

// Fills `out`, N elements from each block: make(draw, the block's index, elements).
template <class T, int N, class Make> void fill(const Array &out, const Attrs &attrs, Make make) {
    const Draw draw(attrs, out.size(), N);
    parallel_for(draw.blocks, 2048, [&](int64_t first, int64_t last) {
        T *to = out.data<T>(), made[N];
        for (int64_t block = first, size = out.size(); block < last; ++block) {
            bool whole = (block + 1) * N <= size;
            make(draw, block, whole ? to + block * N : made);
            for (int64_t i = block * N; !whole && i < size; ++i) to[i] = made[i % N];
        }
    });
}

// Evenly spaced numbers in [0, 1).
template <class T> constexpr int UNITS = sizeof(PhiloxBlock) / sizeof(T);
template <class T> T unit(const PhiloxBlock &block, int i) {
    if constexpr (sizeof(T) == 8) return int64_t(block[i] >> 11) * 0x1p-53;
    return int32_t(uint32_t(block[i / 2] >> i % 2 * 32) >> 8) * 0x1p-24f;
}

Arrays draw_uniform(const Arrays &, const Attrs &attrs) {
    return dispatch<FLOATING>(attrs.dtype("dtype"), [&](auto zero) {
        using T = decltype(zero);
        const T low = attrs.real("low"), high = attrs.real("high"), width = high - low;
        if (!(low <= high) || !std::isfinite(width))
            fail(ND_ERROR_VALUE, "the range from ", attrs.real("low"), " to ", attrs.real("high"),
                 " must be finite and not reversed");
        const T most = std::nextafter(high, low);
        Array out = empty(attrs.dims("shape"), attrs.dtype("dtype"));
        fill<T, UNITS<T>>(out, attrs, [=](const Draw &draw, int64_t index, T *to) {
            PhiloxBlock block = draw.block(index);
#pragma GCC unroll 8
            for (int i = 0; i < UNITS<T>; ++i) to[i] = std::min(low + width * unit<T>(block, i), most);
        });
        return Arrays{out};
    });
}

// By the Box-Muller transform.
Arrays draw_normal(const Arrays &, const Attrs &attrs) {
    return dispatch<FLOATING>(attrs.dtype("dtype"), [&](auto zero) {
        using T = decltype(zero);
        const T mean = attrs.real("mean"), scale = attrs.real("scale");
        if (!(scale >= 0)) fail(ND_ERROR_VALUE, "the deviation must be at least 0, not ", double(scale));
        Array out = empty(attrs.dims("shape"), attrs.dtype("dtype"));
        fill<T, UNITS<T>>(out, attrs, [=](const Draw &draw, int64_t index, T *to) {
            PhiloxBlock block = draw.block(index);
            for (int i = 0; i < UNITS<T>; i += 2) {
                T radius = scale * std::sqrt(-2 * std::log(1 - unit<T>(block, i)));
                T angle = T(2 * M_PI) * unit<T>(block, i + 1);
                to[i] = mean + radius * std::cos(angle);
                to[i + 1] = mean + radius * std::sin(angle);
            }
        });
        return Arrays{out};
    });
}

Arrays draw_integers(const Arrays &, const Attrs &attrs) {
    const int64_t low = attrs.integer("low"), high = attrs.integer("high");
    const nd_dtype dtype = attrs.dtype("dtype");
    if (low >= high) fail(ND_ERROR_VALUE, "there is no integer from ", low, " up to ", high);
    dispatch<INTEGRAL>(dtype, [&](auto zero) {
        using Limits = std::numeric_limits<decltype(zero)>;
        if (__int128_t(low) < Limits::min() || __int128_t(high) - 1 > Limits::max())
            fail(ND_ERROR_OVERFLOW, "the integers from ", low, " up to ", high, " do not fit ", dtype);
    });
    Array out = empty(attrs.dims("shape"), dtype);
    Array wide = dtype == ND_DTYPE_INT64 ? out : empty(out.shape(), ND_DTYPE_INT64);
    fill<uint64_t, 4>(wide, attrs, [=](const Draw &draw, int64_t index, uint64_t *to) {
        PhiloxBlock block = draw.block(index);
        for (int i = 0; i < 4; ++i) to[i] = low + draw.below(uint64_t(high) - low, block[i], 4 * index + i);
    });
    if (!(wide == out)) copy_into(out, wide);
    return {out};
}

// By the Fisher-Yates shuffle, from the inside out.
Arrays draw_permutation(const Arrays &, const Attrs &attrs) {
    Array out = empty({attrs.integer("n")}, ND_DTYPE_INT64);
    const Draw draw(attrs, out.size(), 4);
    PhiloxBlock block{};
    int64_t *order = out.data<int64_t>();
    for (int64_t i = 0; i < out.size(); ++i) {
        if (i % 4 == 0) block = draw.block(i / 4);
        order[i] = i;
        std::swap(order[i], order[draw.below(i + 1, block[i % 4], i)]);
    }
    return {out};
}

const Op UNIFORM("RandomUniform", draw_uniform, Nature::RANDOM),
    NORMAL("RandomNormal", draw_normal, Nature::RANDOM);
const Op INTEGERS("RandomIntegers", draw_integers, Nature::RANDOM),
    PERMUTATION("RandomPermutation", draw_permutation, Nature::RANDOM);

Attrs uniform_attrs(const Dims &shape, double low, double high, nd_dtype dtype) {
    return {{"shape", shape}, {"low", low}, {"high", high}, {"dtype", dtype_from(dtype, ND_DTYPE_FLOAT64)}};
}

Attrs normal_attrs(const Dims &shape, double mean, double scale, nd_dtype dtype) {
    return {
        {"shape", shape}, {"mean", mean}, {"scale", scale}, {"dtype", dtype_from(dtype, ND_DTYPE_FLOAT64)}};
}

} // namespace

Array uniform(const Dims &shape, double low, double high, nd_dtype dtype) {
    return apply(UNIFORM, {}, uniform_attrs(shape, low, high, dtype));
}

Array normal(const Dims &shape, double mean, double deviation, nd_dtype dtype) {
    return apply(NORMAL, {}, normal_attrs(shape, mean, deviation, dtype));
}

Array permutation(int64_t count) { return apply(PERMUTATION, {}, {{"n", count}}); }

WithSeed::WithSeed(uint64_t seed, uint64_t stream)
    : saved_(std::exchange(own, std::make_shared<Stream>(seed, stream))) {}

WithSeed::~WithSeed() { own = std::move(saved_); }

} // namespace nd

using namespace nd;

// A recorded graph shares the stream, and so may outlive the handle.
struct nd_generator {
    std::shared_ptr<Stream> stream;
};

static Array drawn(const Op &op, Attrs attrs, nd_generator *generator) {
    if (generator) attrs.context = generator->stream;
    return apply(op, {}, attrs);
}

nd_status nd_generator_new(uint64_t seed, nd_generator **out) {
    return answer(__func__, {}, out, [&] { return new nd_generator{std::make_shared<Stream>(seed, 0)}; });
}

void nd_generator_free(nd_generator *generator) { delete generator; }

nd_status nd_random_seed(uint64_t seed) {
    return guard(__func__, {}, [&] { own = std::make_shared<Stream>(seed, 0); });
}

nd_status nd_random_uniform(const int64_t *shape, size_t shape_count, double low, double high, nd_dtype dtype,
                            nd_generator *generator, nd_array **out) {
    return give(__func__, {}, out, [&] {
        return drawn(UNIFORM, uniform_attrs(dims_from(shape, shape_count), low, high, dtype), generator);
    });
}

nd_status nd_random_normal(const int64_t *shape, size_t shape_count, double mean, double std, nd_dtype dtype,
                           nd_generator *generator, nd_array **out) {
    return give(__func__, {}, out, [&] {
        return drawn(NORMAL, normal_attrs(dims_from(shape, shape_count), mean, std, dtype), generator);
    });
}

nd_status nd_random_integers(const int64_t *shape, size_t shape_count, int64_t low, int64_t high,
                             nd_dtype dtype, nd_generator *generator, nd_array **out) {
    return give(__func__, {}, out, [&] {
        Attrs attrs{{"shape", dims_from(shape, shape_count)},
                    {"low", low},
                    {"high", high},
                    {"dtype", dtype_from(dtype, ND_DTYPE_INT64)}};
        return drawn(INTEGERS, attrs, generator);
    });
}

nd_status nd_random_permutation(int64_t n, nd_generator *generator, nd_array **out) {
    return give(__func__, {}, out, [&] { return drawn(PERMUTATION, {{"n", n}}, generator); });
}
