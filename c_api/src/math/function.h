// An elementwise function at run time: promotion, broadcasting and the choice of a kernel.
#pragma once

#include "base/rows.h"
#include "math/math.h"

namespace nd {

struct Kernel {
    Row row;
    nd_dtype result;
};

// By the data type of the operands.
struct Kernels {
    Kernel of[DTYPE_COUNT];
};

// How the operands' promoted type becomes that of the kernel.
enum class Operating {
    AS_PROMOTED,
    // Booleans and integers become float64.
    INEXACTLY,
    LOGICALLY,
    // A plain integer that is out of the other operand's range is no error.
    COMPARING,
    // The first operand is a condition, which takes no part in promotion.
    CHOOSING,
};

class Function {
public:
    struct Traits {
        int arity;
        unsigned kinds;
        Operating operating;
        int64_t grain;
        // Fails for converted operands that have no result. It may be null.
        void (*check)(const Arrays &operands);
    };

    Function(const char *name, Op::Forward forward, Op::Gradient gradient, Saves saves, const Traits &traits,
             const Kernels &baseline, const Kernels &tuned);

    // Not recorded. The result is contiguous, unless it is to keep the order of transposed operands.
    Array compute(Arrays operands, bool keep_order = false) const;
    // The bodies of the C functions.
    nd_status call(const char *name, const nd_array *x1, const nd_array *x2, nd_array **out) const;
    nd_status call_in_place(const char *name, nd_array *x1, const nd_array *x2) const;

    const Op op;
    const Traits traits;
    Kernels kernels;
    const Function *const previous;

private:
    Array compute_alike(const nd_array *x1, const nd_array *x2) const;
    // Converts the operands for the kernel that it returns.
    Kernel prepare(Arrays &operands) const;
};

// The promoted type, in which a plain integer counts in full if it would not fit otherwise.
nd_dtype roomy_type(const Arrays &operands);

// A saved input, in the type of the gradient.
inline Array operand(const Backward &b, int64_t index = 0) { return cast(b.input(index), b.grad().dtype()); }

// The gradients of two inputs, each worked out only if it is needed.
template <class First, class Second> Arrays each_needed(const Backward &b, First first, Second second) {
    return {b.needs(0) ? first() : Array(), b.needs(1) ? second() : Array()};
}

// The gradient where `condition` is true, and zero elsewhere.
inline Array masked(const Array &grad, const Array &condition) { return where(condition, grad, scalar(0)); }

// Kernels that gradients and reductions are written with.
Array squared_difference(const Array &a, const Array &b);
Array relu_gradient(const Array &grad, const Array &y);
Array sigmoid_gradient(const Array &grad, const Array &y);
Array tanh_gradient(const Array &grad, const Array &y);

} // namespace nd
