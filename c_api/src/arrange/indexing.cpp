// NumPy's rules for an index, to get and to set.
#include "ndcore/indexing.h"

#include "arrange/index_text.h"
#include "arrange/parts.h"
#include "arrange/selection.h"
#include "base/boundary.h"

namespace nd {
namespace {

bool is_mask(const Term &term) { return term.kind == Term::ARRAY && term.array.dtype() == ND_DTYPE_BOOL; }

// How many axes of `x` the terms leave for an ellipsis.
int64_t spare_axes(const Array &x, const Terms &terms) {
    int64_t used = 0, ellipses = 0;
    for (const Term &term : terms) {
        ellipses += term.kind == Term::ELLIPSIS;
        used +=
            is_mask(term) ? term.array.ndim() : term.kind != Term::ELLIPSIS && term.kind != Term::NEW_AXIS;
        if (term.kind == Term::ARRAY && !is(term.array.dtype(), BOOLEAN | INTEGRAL))
            fail(ND_ERROR_INDEX, "an array in an index holds integers or booleans, not ", term.array.dtype());
    }
    if (ellipses > 1) fail(ND_ERROR_INDEX, "an index can have only one \"...\"");
    if (used > x.ndim())
        fail(ND_ERROR_INDEX, "the index is for ", used, used == 1 ? " axis" : " axes", ", and the array has ",
             x.ndim());
    return x.ndim() - used;
}

// An index as it applies to one array: a view and, if it has arrays, what they pick from that.
class Indexed {
public:
    Indexed(const Array &x, const std::string &text, const Arrays &arrays) : x_(x) {
        Terms terms = read_index(text, arrays);
        int64_t spare = spare_axes(x, terms), groups = 0, place = 0;
        bool in_group = false;
        for (const Term &term : terms) {
            // Picks that stand together leave their axes in their place. Those that stand apart put them
            // first.
            bool picks = term.kind == Term::ARRAY || term.kind == Term::INTEGER;
            if (picks && !in_group) place = groups++ ? 0 : shape_.size();
            in_group = picks;
            term.kind == Term::ELLIPSIS ? keep(spare) : follow(term);
        }
        keep(x.ndim() - axis_);
        part_ = view(x, shape_, strides_, x.size() ? offset_ : 0);
        if (!picks_.empty()) selection_.emplace(part_, picks_, place);
    }

    Array get() const { return selection_ ? selection_->gather() : part_; }

    void set(Array value) const {
        require_storable(value, x_.dtype());
        int64_t ndim = (selection_ ? selection_->shape() : shape_).size();
        while (value.ndim() > ndim && value.shape()[0] == 1) value = layer(value, 0, 0);
        if (selection_) return selection_->store(value);
        Dims strides = broadcast_strides(value, shape_);
        // Python's x[i] += y ends by storing a view in itself.
        if (value.data() == part_.data() && value.dtype() == part_.dtype() &&
            strides == broadcast_strides(part_, shape_))
            return;
        copy_into(part_, may_overlap(part_, value) ? copied(value) : value);
    }

    // The array must be zeros.
    void spread(const Array &values) const {
        selection_ ? selection_->add(values) : copy_into(part_, values);
    }

    Array drain() const {
        if (selection_) return selection_->drain();
        Array values = copied(part_);
        copy_into(part_, scalar(0));
        return values;
    }

private:
    void add_axis(int64_t length, int64_t stride) {
        shape_.push_back(length);
        strides_.push_back(stride);
    }

    void keep(int64_t count) {
        for (; count--; ++axis_) add_axis(x_.shape()[axis_], x_.strides()[axis_]);
    }

    void follow(const Term &term) {
        if (term.kind == Term::NEW_AXIS) return add_axis(1, 1);
        if (is_mask(term)) return follow_mask(term.array);
        int64_t length = x_.shape()[axis_], stride = x_.strides()[axis_];
        if (term.kind == Term::ARRAY) {
            picks_.push_back({term.array, axis_, length, stride});
        } else if (term.kind == Term::SLICE) {
            Span span(length, term.start, term.stop, term.step.value_or(1));
            offset_ += span.first * stride;
            add_axis(span.count, span.step * stride);
        } else {
            int64_t at = *term.start;
            if (at < -length || at >= length)
                fail(ND_ERROR_INDEX, "index ", at, at == INT64_MAX || at == INT64_MIN ? " or beyond" : "",
                     " is out of range for axis ", axis_, ", of length ", length);
            offset_ += (at < 0 ? at + length : at) * stride;
        }
        ++axis_;
    }

    void follow_mask(const Array &mask) {
        int64_t first = std::exchange(axis_, axis_ + mask.ndim());
        Array covered = view(x_, x_.shape().slice(first, axis_), x_.strides().slice(first, axis_));
        for (int64_t i = 0; i < mask.ndim(); ++i)
            if (mask.shape()[i] && mask.shape()[i] != covered.shape()[i]) // A length of 0 suits any axis.
                fail(ND_ERROR_INDEX, "the mask's shape ", mask.shape(),
                     " is not that of the axes that it covers, ", covered.shape());
        if (covered->contiguous) return picks_.push_back({nonzero_places(mask), first, covered.size(), 1});
        Arrays indexes = nonzero_indexes(mask);
        for (int64_t i = 0; i < mask.ndim(); ++i)
            picks_.push_back({indexes[i], first + i, covered.shape()[i], covered.strides()[i]});
    }

    const Array &x_;
    int64_t axis_ = 0, offset_ = 0;
    Dims shape_, strides_;
    Small<Pick, 2> picks_;
    Array part_;
    std::optional<Selection> selection_;
};

Arrays saved_from(const Backward &b, int64_t first) {
    Arrays arrays;
    for (int64_t i = first; i < b.input_count(); ++i) arrays.push_back(b.input(i));
    return arrays;
}

// The inputs are the array, and then those of the index.
const Op INDEX(
    "Index",
    [](const Arrays &in, const Attrs &attrs) {
        return Arrays{Indexed(in[0], attrs.text("index"), in.slice(1, in.size())).get()};
    },
    [](const Backward &b) {
        Array whole = zeros(b.shape(0), b.dtype(0));
        Indexed(whole, b.attrs().text("index"), saved_from(b, 1)).spread(b.grad());
        return Arrays{whole};
    },
    SAVES_INPUTS, Nature::SHAPED_BY_LATER_MASKS);

// The inputs are the array, the value, and then those of the index.
const Op INDEX_PUT(
    "IndexPut",
    [](const Arrays &in, const Attrs &attrs) {
        Array out = copied(in[0]);
        Indexed(out, attrs.text("index"), in.slice(2, in.size())).set(in[1]);
        return Arrays{out};
    },
    [](const Backward &b) {
        Array kept = copied(b.grad());
        Array stored = Indexed(kept, b.attrs().text("index"), saved_from(b, 2)).drain();
        return Arrays{kept, stored};
    },
    SAVES_INPUTS);

Arrays followed_by(Arrays first, const Arrays &rest) {
    first.append(rest);
    return first;
}

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_get(const nd_array *x, const char *index, const nd_array *const *arrays, size_t arrays_count,
                 nd_array **out) {
    return give(__func__, {x}, out, [&] {
        return apply(INDEX, followed_by({x}, arrays_from(arrays, arrays_count)),
                     {{"index", std::string(required(index, "index"))}});
    });
}

nd_status nd_set(nd_array *x, const char *index, const nd_array *value, const nd_array *const *arrays,
                 size_t arrays_count) {
    return guard(__func__, {x, value}, [&] {
        Array target = required(x, "x");
        std::string text = required(index, "index");
        Arrays indexes = arrays_from(arrays, arrays_count);
        update(
            target, {required(value, "value")}, [&] { Indexed(target, text, indexes).set(value); },
            [&](const Array &old) {
                return apply(INDEX_PUT, followed_by({old, value}, indexes), {{"index", text}});
            });
    });
}
