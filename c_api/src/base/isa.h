// Choosing among the builds of a *.simd.cpp file, each of which is in the namespace ND_ISA.
#pragma once

namespace nd {

enum class Isa { baseline, avx2, avx512 };

// The best that this CPU has, this library was built for, and NDCORE_ISA allows.
Isa isa();

} // namespace nd

// Declares something in the namespace of each instruction set.
#define ND_FOR_EACH_ISA(...)                                                                                 \
    namespace baseline {                                                                                     \
    __VA_ARGS__;                                                                                             \
    }                                                                                                        \
    namespace avx2 {                                                                                         \
    __VA_ARGS__;                                                                                             \
    }                                                                                                        \
    namespace avx512 {                                                                                       \
    __VA_ARGS__;                                                                                             \
    }

#ifdef ND_HAS_avx2
#define ND_UP_TO_AVX2(name) (::nd::isa() >= ::nd::Isa::avx2 ? avx2::name : baseline::name)
#else
#define ND_UP_TO_AVX2(name) (baseline::name)
#endif

// The one of those that suits this CPU.
#ifdef ND_HAS_avx512
#define ND_BEST(name) (::nd::isa() == ::nd::Isa::avx512 ? avx512::name : ND_UP_TO_AVX2(name))
#else
#define ND_BEST(name) ND_UP_TO_AVX2(name)
#endif
