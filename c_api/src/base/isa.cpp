#include "base/isa.h"

#include <cstdlib>
#include <cstring>

#include "ndcore/runtime.h"

namespace nd {
namespace {

const char *const NAMES[] = {"baseline", "avx2", "avx512"};

Isa detect() {
    Isa best = Isa::baseline;
#ifdef ND_HAS_avx2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) best = Isa::avx2;
#endif
#ifdef ND_HAS_avx512
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl"))
        best = Isa::avx512;
#endif
    const char *most = std::getenv("NDCORE_ISA");
    for (int lower = 0; most && lower < int(best); ++lower)
        if (!std::strcmp(most, NAMES[lower])) return Isa(lower);
    return best;
}

} // namespace

Isa isa() {
    static const Isa chosen = detect();
    return chosen;
}

} // namespace nd

const char *nd_instruction_set(void) { return nd::NAMES[int(nd::isa())]; }
