#include "math/function.h"

#include "base/boundary.h"
#include "math/fusion.h"

namespace nd {
namespace {

const Function *last_function = nullptr;

bool same_elements(const Array &a, const Array &b) {
    return a.data() == b.data() && a.shape() == b.shape() && a.strides() == b.strides();
}

bool repeats_elements(const Array &x) {
    for (int64_t axis = 0; axis < x.ndim(); ++axis)
        if (x.shape()[axis] > 1 && !x.strides()[axis]) return true;
    return false;
}

// Converts each element once, however often a broadcast view repeats it.
Array converted(const Array &x, nd_dtype dtype) {
    if (!repeats_elements(x)) return copied(x, dtype);
    Dims distinct = x.shape();
    for (int64_t axis = 0; axis < x.ndim(); ++axis)
        if (distinct[axis] && !x.strides()[axis]) distinct[axis] = 1;
    const Array made = copied(view(x, distinct, x.strides()), dtype);
    return view(made, x.shape(), broadcast_strides(made, x.shape()));
}

Dims shape_of(const Arrays &operands) {
    Dims shape = operands[0].shape();
    for (const Array &each : operands)
        if (each.shape() != shape) shape = broadcast(shape, each.shape());
    return shape;
}

// Whether the elements fill a stretch of memory that starts with the first, as those of a transpose do.
bool is_dense(const nd_array *x) {
    if (x->contiguous) return true;
    for (int64_t covered = 1, axis; covered < x->size; covered *= x->shape[axis]) {
        for (axis = 0; axis < x->shape.size() && (x->shape[axis] == 1 || x->strides[axis] != covered);)
            ++axis;
        if (axis == x->shape.size()) return false;
    }
    return true;
}

// Gives a new array other dense strides.
Array laid_out(Array made, const Dims &strides) {
    for (int64_t axis = 0; axis < made.ndim(); ++axis)
        if (made.size() && made.shape()[axis] != 1 && made.strides()[axis] != strides[axis]) {
            made->strides[axis] = strides[axis];
            made->contiguous = false;
        }
    return made;
}

// Where every operand of the full shape is transposed, so is the result, and no element has to move.
Array empty_in_order(const Arrays &operands, const Dims &shape, nd_dtype dtype) {
    const Dims *model = nullptr;
    for (const Array &each : operands) {
        if (each.shape() != shape || repeats_elements(each)) continue;
        if (each->contiguous) return empty(shape, dtype);
        if (!model) model = &each.strides();
    }
    if (!model || !count_of(shape)) return empty(shape, dtype);
    Dims strides = Dims::filled(shape.size(), 1);
    for (int64_t axis = 0; axis < shape.size(); ++axis)
        for (int64_t inner = 0; inner < shape.size(); ++inner) {
            const int64_t gap = std::abs((*model)[axis]), inner_gap = std::abs((*model)[inner]);
            if (inner_gap < gap || (inner_gap == gap && inner > axis)) strides[axis] *= shape[inner];
        }
    return laid_out(empty(shape, dtype), strides);
}

} // namespace

nd_dtype roomy_type(const Arrays &operands) {
    nd_dtype dtype = result_type(operands);
    for (const Array &each : operands)
        if (each && each->weak && is(dtype, INTEGRAL) && is(each.dtype(), INTEGRAL) && !fits(each, dtype))
            dtype = promote(dtype, each.dtype());
    return dtype;
}

Function::Function(const char *name, Op::Forward forward, Op::Gradient gradient, Saves saves,
                   const Traits &traits, const Kernels &baseline, const Kernels &tuned)
    : op(name, forward, gradient, saves), traits(traits), previous(std::exchange(last_function, this)) {
    for (int i = 0; i < DTYPE_COUNT; ++i) kernels.of[i] = (tuned.of[i].row ? tuned : baseline).of[i];
}

Kernel Function::prepare(Arrays &operands) const {
    if (operands.size() != traits.arity)
        fail(ND_ERROR_VALUE, op.name, " takes ", traits.arity, " operands, not ", operands.size());
    for (const Array &each : operands)
        if (!each) fail(ND_ERROR_VALUE, "an array is null");
    nd_dtype dtype = ND_DTYPE_BOOL;
    switch (traits.operating) {
    case Operating::AS_PROMOTED: dtype = result_type(operands); break;
    case Operating::INEXACTLY: dtype = inexact_of(result_type(operands)); break;
    case Operating::COMPARING: dtype = roomy_type(operands); break;
    case Operating::CHOOSING: dtype = result_type(operands.slice(1, traits.arity)); break;
    case Operating::LOGICALLY: break;
    }
    require_kind(dtype, traits.kinds);
    for (int i = 0; i < traits.arity; ++i) {
        const nd_dtype wanted = i == 0 && traits.operating == Operating::CHOOSING ? ND_DTYPE_BOOL : dtype;
        if (operands[i].dtype() != wanted) operands[i] = converted(operands[i], wanted);
    }
    if (traits.check) traits.check(operands);
    return kernels.of[dtype];
}

Array Function::compute(Arrays operands, bool keep_order) const {
    const Kernel kernel = prepare(operands);
    const Dims shape = shape_of(operands);
    Array out = keep_order ? empty_in_order(operands, shape, kernel.result) : empty(shape, kernel.result);
    map_rows(kernel.row, out, operands.data(), traits.arity, traits.grain);
    return out;
}

// Small dense operands of one shape, order and type need none of the general steps, and nor does a plain
// number beside a floating array. Null for any others.
Array Function::compute_alike(const nd_array *x1, const nd_array *x2) const {
    if (!x1 || !x2 || !is_dense(x1) || !is_dense(x2)) return {};
    const nd_array *array = x1->weak ? x2 : x1, *other = x1->weak ? x1 : x2;
    const Kernel &kernel = kernels.of[array->dtype];
    if (!kernel.row || array->size > traits.grain || (traits.check && !is(array->dtype, INEXACT))) return {};
    const void *data[] = {x1->data, x2->data};
    unsigned scalars = 0;
    double number;
    if (other->weak && !array->weak && is(array->dtype, FLOATING) && is(other->dtype, REAL)) {
        const int which = other == x2;
        baseline::conversion(array->dtype, other->dtype)(&number, data + which, 0, 1);
        data[which] = &number;
        scalars = 1u << which;
    } else if (x1->dtype != x2->dtype || x1->shape != x2->shape || x1->strides != x2->strides) {
        return {};
    }
    Array out = empty(array->shape, kernel.result);
    kernel.row(out.data(), data, scalars, array->size);
    return array->contiguous ? std::move(out) : laid_out(std::move(out), array->strides);
}

nd_status Function::call(const char *name, const nd_array *x1, const nd_array *x2, nd_array **out) const {
    return give(name, {x1, x2}, out, [&] {
        auto operands = [&] { return traits.arity == 1 ? Arrays{x1} : Arrays{x1, x2}; };
        if (const Modes &now = modes(); now.recording || now.tracer) return apply(op, operands());
        if (Array result = compute_alike(x1, traits.arity == 1 ? x1 : x2)) return result;
        return compute(operands(), true);
    });
}

nd_status Function::call_in_place(const char *name, nd_array *x1, const nd_array *x2) const {
    return guard(name, {x1, x2}, [&] {
        const Array target = x1, other = x2;
        Arrays operands{target, other};
        const Kernel kernel = prepare(operands);
        if (const Dims shape = shape_of(operands); shape != target.shape())
            fail(ND_ERROR_SHAPE, "a result of shape ", shape, " cannot be stored in ", describe(target));
        if (kernel.result != target.dtype())
            fail(ND_ERROR_TYPE, "a result of type ", kernel.result, " cannot be stored in ",
                 describe(target));
        auto write = [&] {
            if (repeats_elements(target)) return copy_into(target, compute(operands));
            if (!same_elements(target, operands[1]) && may_overlap(target, operands[1]))
                operands[1] = copied(operands[1]);
            map_rows(kernel.row, target, operands.data(), 2, traits.grain);
        };
        update(target, {other}, write, [&](const Array &old) {
            // The gradient needs the elements that the write is about to replace.
            const bool spoiled = op.saves & SAVES_INPUTS && other->storage == target->storage;
            return apply(op, {old, spoiled ? copy(other) : other});
        });
    });
}

Fusable fusable(const Op &op, nd_dtype dtype) {
    const Function *function = last_function;
    while (function && &function->op != &op) function = function->previous;
    if (!function || function->traits.arity > 2 || !is(dtype, FLOATING)) return {};
    const Kernel &kernel = function->kernels.of[dtype];
    return kernel.row && kernel.result == dtype ? Fusable{kernel.row, function->traits.arity} : Fusable{};
}

} // namespace nd
