// The edge of the C interface: arguments in, results out, and failures as statuses.
#pragma once

#include <vector>

#include "base/array.h"

namespace nd {

// The arrays whose shapes a failure names: {x1, x2}, or {arrays, arrays_count}.
class Operands {
public:
    Operands(const nd_array *a = nullptr, const nd_array *b = nullptr, const nd_array *c = nullptr)
        : few_{a, b, c} {}
    Operands(const nd_array *const *arrays, size_t count) : many_(arrays), count_(arrays ? count : 0) {}
    std::string describe() const;

private:
    const nd_array *few_[3] = {};
    const nd_array *const *many_ = nullptr;
    size_t count_ = 0;
};

// Each runs `body` for the C function `name`, and stores its result only if it succeeds.
nd_status guard(const char *name, const Operands &operands, Fn<void()> body) noexcept;
nd_status give(const char *name, const Operands &operands, nd_array **out, Fn<Array()> body) noexcept;
nd_status give_each(const char *name, const Operands &operands, std::initializer_list<nd_array **> outs,
                    Fn<Arrays()> body) noexcept;
nd_status give_list(const char *name, const Operands &operands, nd_array *const **out, size_t *count,
                    Fn<Arrays()> body) noexcept;
nd_status give_dims(const char *name, const Operands &operands, const int64_t **out, size_t *count,
                    Fn<Dims()> body) noexcept;
nd_status give_text(const char *name, const Operands &operands, const char **out,
                    Fn<std::string()> body) noexcept;

void require_outputs(std::initializer_list<const void *> outputs);

template <class T, class Body>
nd_status answer(const char *name, const Operands &operands, T *out, Body body) {
    return guard(name, operands, [&] {
        require_outputs({out});
        *out = body();
    });
}

// Put lists in this thread's memory, for a function with several. Lend the texts first: that can fail.
const char *const *lend_texts(std::vector<std::string> texts);
nd_array *const *lend_arrays(Arrays arrays);

template <class T> T *required(T *pointer, const char *name) {
    if (!pointer) fail(ND_ERROR_VALUE, "`", name, "` is null");
    return pointer;
}

Dims dims_from(const int64_t *values, size_t count);
MaybeDims maybe_dims(const int64_t *values, size_t count);
inline MaybeInt maybe_int(nd_maybe_int value) { return value ? MaybeInt(*value) : std::nullopt; }
Arrays arrays_from(const nd_array *const *arrays, size_t count);
std::vector<std::string> texts_from(const char *const *texts, size_t count);
// Fails unless the value of an enum is from 0 to `last`.
int64_t choice_from(int64_t value, int64_t last, const char *name);
inline void require_cpu(nd_device device) { choice_from(device, ND_DEVICE_CPU, "device"); }

} // namespace nd
