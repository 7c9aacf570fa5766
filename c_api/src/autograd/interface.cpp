#include "autograd/autograd.h"
#include "autograd/history.h"
#include "base/basics.h"
#include "base/boundary.h"
#include "ndcore/autograd.h"

using namespace nd;

nd_status nd_attach_grad(nd_array *x) {
    return guard(__func__, {x}, [&] { attach_grad(x); });
}

nd_status nd_get_grad(const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] {
        Array grad = peek_grad(x);
        return grad ? grad : zeros(x->shape, x->dtype);
    });
}

nd_status nd_zero_grad(nd_array *x) {
    return guard(__func__, {x}, [&] { take_grad(x); });
}

nd_status nd_is_tracked(const nd_array *x, bool *out) {
    return answer(__func__, {x}, out, [&] { return is_tracked(x); });
}

nd_status nd_detach(const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return detach(x); });
}

nd_status nd_backward(const nd_array *x, const nd_array *out_grad, bool retain_graph) {
    return guard(__func__, {x, out_grad}, [&] { backward(x, out_grad, retain_graph); });
}

bool nd_autograd_set_recording(bool recording) { return std::exchange(modes().recording, recording); }

bool nd_autograd_is_recording(void) { return modes().recording; }

bool nd_autograd_set_training(bool training) { return std::exchange(modes().training, training); }

bool nd_autograd_is_training(void) { return modes().training; }
