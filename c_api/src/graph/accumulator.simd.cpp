#include "graph/accumulator.h"

namespace nd::ND_ISA {
namespace {

#if defined __AVX512F__
constexpr int VECTOR_BYTES = 64;
#elif defined __AVX__
constexpr int VECTOR_BYTES = 32;
#else
constexpr int VECTOR_BYTES = 16;
#endif
// Of 16 registers, this leaves one for an operand and one for a constant.
constexpr int VECTORS = 14;
static_assert(ROUND_BYTES % (VECTORS * VECTOR_BYTES) == 0);

// An instruction with its place looked up. For a single element, its code has SINGLE added.
struct Bound {
    int code;
    char *at;
};
constexpr int END = Instruction::RELU + 1, SINGLE = END + 1;

#define EACH_VECTOR _Pragma("GCC unroll 14") for (int i = 0; i < VECTORS; ++i)

// Sets each tile[i] to `result`, in which `y` is its counterpart in the instruction's place.
#define WITH_PLACE(code, result)                                                                             \
    case Instruction::code: {                                                                                \
        const Stored *ys = advance(*next);                                                                   \
        EACH_VECTOR {                                                                                        \
            const Vector y = ys[i];                                                                          \
            tile[i] = result;                                                                                \
        }                                                                                                    \
        break;                                                                                               \
    }                                                                                                        \
    case Instruction::code + SINGLE: {                                                                       \
        const Vector y = *reinterpret_cast<const T *>(next->at) - Vector{};                                  \
        EACH_VECTOR tile[i] = result;                                                                        \
        break;                                                                                               \
    }

template <class T, class Integer> void run(Bound *first, int64_t bytes) {
    typedef T Vector __attribute__((vector_size(VECTOR_BYTES)));
    typedef T Stored __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(T)), may_alias));
    typedef Integer Bits __attribute__((vector_size(VECTOR_BYTES)));
    Vector tile[VECTORS] = {};
    auto advance = [](Bound &bound) {
        char *now = bound.at;
        bound.at += sizeof tile;
        return reinterpret_cast<Stored *>(now);
    };
    for (Bound *upcoming = first;;) {
        Bound *const next = upcoming++;
        switch (next->code) {
            WITH_PLACE(LOAD, y)
            WITH_PLACE(ADD, tile[i] + y)
            WITH_PLACE(SUB, tile[i] - y)
            WITH_PLACE(SUB_OVER, y - tile[i])
            WITH_PLACE(MUL, tile[i] * y)
            WITH_PLACE(DIV, tile[i] / y)
            WITH_PLACE(DIV_OVER, y / tile[i])
        case Instruction::NEG: EACH_VECTOR tile[i] = -tile[i]; break;
        case Instruction::ABS: EACH_VECTOR tile[i] = Vector(Bits(tile[i]) & ~Bits(-Vector{})); break;
        case Instruction::SQUARE: EACH_VECTOR tile[i] *= tile[i]; break;
        case Instruction::RELU: EACH_VECTOR tile[i] = tile[i] <= 0 ? Vector{} : tile[i]; break;
        case Instruction::STORE: {
            Stored *to = advance(*next);
            EACH_VECTOR to[i] = tile[i];
            if (upcoming->code != END) break;
            if (!(bytes -= sizeof tile)) return;
            upcoming = first;
            break;
        }
        default: __builtin_unreachable();
        }
    }
}

} // namespace

void accumulate(const Instruction *first, const Instruction *last, const Places &places) {
    Bound bound[MOST_INSTRUCTIONS + 1], *next = bound;
    for (; first != last; ++first) {
        const bool single = first->code < Instruction::STORE && places.single[first->place];
        *next++ = {first->code + single * SINGLE, places.at[first->place]};
    }
    next->code = END;
    places.item_size == 4 ? run<float, int32_t>(bound, places.bytes)
                          : run<double, int64_t>(bound, places.bytes);
}

} // namespace nd::ND_ISA
