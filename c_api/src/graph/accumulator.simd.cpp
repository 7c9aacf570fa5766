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

#define EACH_VECTOR _Pragma("GCC unroll 14") for (int i = 0; i < VECTORS; ++i)

// Sets each vector `x` of the tile to `result`, in which `y` is its counterpart in the instruction's place.
#define WITH_PLACE(result)                                                                                   \
    if (single[next->place]) {                                                                               \
        const Vector y = *reinterpret_cast<const T *>(at[next->place]) - Vector{};                           \
        EACH_VECTOR {                                                                                        \
            Vector &x = tile[i];                                                                             \
            x = result;                                                                                      \
        }                                                                                                    \
    } else {                                                                                                 \
        const Stored *ys = reinterpret_cast<const Stored *>(at[next->place] + done);                         \
        EACH_VECTOR {                                                                                        \
            Vector &x = tile[i], y = ys[i];                                                                  \
            x = result;                                                                                      \
        }                                                                                                    \
    }

template <class T, class Integer>
void run(const Instruction *first, const Instruction *last, const Places &places) {
    typedef T Vector __attribute__((vector_size(VECTOR_BYTES)));
    typedef T Stored __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(T)), may_alias));
    typedef Integer Bits __attribute__((vector_size(VECTOR_BYTES)));
    char *const *const at = places.at;
    const bool *const single = places.single;
    Vector tile[VECTORS] = {};
    for (int64_t done = 0, bytes = places.bytes; done < bytes; done += sizeof tile)
        for (const Instruction *next = first; next != last; ++next) switch (next->code) {
            case Instruction::LOAD: WITH_PLACE(y) break;
            case Instruction::ADD: WITH_PLACE(x + y) break;
            case Instruction::SUB: WITH_PLACE(x - y) break;
            case Instruction::SUB_OVER: WITH_PLACE(y - x) break;
            case Instruction::MUL: WITH_PLACE(x * y) break;
            case Instruction::DIV: WITH_PLACE(x / y) break;
            case Instruction::DIV_OVER: WITH_PLACE(y / x) break;
            case Instruction::NEG: EACH_VECTOR tile[i] = -tile[i]; break;
            case Instruction::ABS: EACH_VECTOR tile[i] = Vector(Bits(tile[i]) & ~Bits(-Vector{})); break;
            case Instruction::SQUARE: EACH_VECTOR tile[i] *= tile[i]; break;
            case Instruction::RELU: EACH_VECTOR tile[i] = tile[i] <= 0 ? Vector{} : tile[i]; break;
            case Instruction::STORE:
                Stored *to = reinterpret_cast<Stored *>(at[next->place] + done);
                EACH_VECTOR to[i] = tile[i];
            }
}

} // namespace

void accumulate(const Instruction *first, const Instruction *last, const Places &places) {
    places.item_size == 4 ? run<float, int32_t>(first, last, places)
                          : run<double, int64_t>(first, last, places);
}

} // namespace nd::ND_ISA
