#include "base/boundary.h"

#include <cstdio>
#include <cstring>
#include <stdexcept>

#include "ndcore/runtime.h"

namespace nd {
namespace {

constexpr size_t MOST_ITEMS = size_t(1) << 28;

// A fixed buffer, so that a failure to allocate can be reported too.
thread_local char last_error[1024];
thread_local nd_status last_status;

struct Lent {
    std::vector<nd_array *> arrays;
    std::vector<std::string> texts;
    std::vector<const char *> text_pointers;
    Dims dims;
};
thread_local Lent lent;

// The length of the UTF-8 character at `text`, or 0 if there is none.
int character_at(const unsigned char *text) {
    if (*text < 0x80) return 1;
    if (*text < 0xc2 || *text > 0xf4) return 0;
    int length = *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    uint32_t code = *text & (0x7f >> length);
    for (int i = 1; i < length; ++i) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    constexpr uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    return code >= least[length] && code <= 0x10ffff && code >> 11 != 0x1b ? length : 0;
}

nd_status report(const char *name, const Operands &operands, nd_status status, const char *cause) noexcept {
    std::string shapes;
    try {
        shapes = operands.describe();
    } catch (const std::bad_alloc &) {
        // The cause is enough.
    }
    name += std::strncmp(name, "nd_", 3) ? 0 : 3;
    std::snprintf(last_error, sizeof last_error, "%s%.400s: %s", name, shapes.c_str(), cause);
    // A message may quote a damaged file, or be cut short, and must still be text.
    for (auto *at = reinterpret_cast<unsigned char *>(last_error); *at; at += character_at(at))
        if (!character_at(at)) *at = '?';
    return last_status = status;
}

template <class Body> nd_status attempt(const char *name, const Operands &operands, Body body) noexcept {
    try {
        body();
        return ND_OK;
    } catch (const Error &error) {
        return report(name, operands, error.status, error.message.c_str());
    } catch (const std::bad_alloc &) {
        return report(name, operands, ND_ERROR_MEMORY, "cannot allocate memory");
    } catch (const std::length_error &) {
        return report(name, operands, ND_ERROR_MEMORY, "cannot allocate that much memory");
    } catch (const std::exception &error) {
        return report(name, operands, ND_ERROR_INTERNAL, error.what());
    } catch (...) {
        return report(name, operands, ND_ERROR_INTERNAL, "an unknown exception was thrown");
    }
}

void require_list(const void *items, size_t count) {
    if (!items && count) fail(ND_ERROR_VALUE, "a list of ", count, " items is null");
    if (count > MOST_ITEMS) fail(ND_ERROR_VALUE, "a list can have ", MOST_ITEMS, " items, not ", count);
}

} // namespace

std::string Operands::describe() const {
    constexpr size_t MOST = 8;
    std::string text;
    auto add = [&](const nd_array *x) { text += x ? (text.empty() ? "(" : ", ") + nd::describe(x) : ""; };
    for (const nd_array *each : few_) add(each);
    for (size_t i = 0; i < count_ && i < MOST && count_ <= MOST_ITEMS; ++i) add(many_[i]);
    return text.empty() ? text : text + (count_ > MOST ? ", ...)" : ")");
}

nd_status guard(const char *name, const Operands &operands, Fn<void()> body) noexcept {
    return attempt(name, operands, body);
}

nd_status give(const char *name, const Operands &operands, nd_array **out, Fn<Array()> body) noexcept {
    return attempt(name, operands, [&] {
        required(out, "out");
        *out = body().release();
    });
}

nd_status give_each(const char *name, const Operands &operands, std::initializer_list<nd_array **> outs,
                    Fn<Arrays()> body) noexcept {
    return attempt(name, operands, [&] {
        for (nd_array **out : outs) require_outputs({out});
        Arrays results = body().slice(0, outs.size());
        for (size_t i = 0; i < outs.size(); ++i) *outs.begin()[i] = results[i].release();
    });
}

nd_status give_list(const char *name, const Operands &operands, nd_array *const **out, size_t *count,
                    Fn<Arrays()> body) noexcept {
    return attempt(name, operands, [&] {
        require_outputs({out, count});
        *out = lend_arrays(body());
        *count = lent.arrays.size() - 1;
    });
}

nd_status give_dims(const char *name, const Operands &operands, const int64_t **out, size_t *count,
                    Fn<Dims()> body) noexcept {
    return attempt(name, operands, [&] {
        require_outputs({out, count});
        lent.dims = body();
        *out = lent.dims.data();
        *count = lent.dims.size();
    });
}

nd_status give_text(const char *name, const Operands &operands, const char **out,
                    Fn<std::string()> body) noexcept {
    return attempt(name, operands, [&] {
        require_outputs({out});
        *out = *lend_texts({body()});
    });
}

void require_outputs(std::initializer_list<const void *> outputs) {
    for (const void *each : outputs)
        if (!each) fail(ND_ERROR_VALUE, "the pointer for a result is null");
}

// Both end with a null item, so that even an empty list has an address.
const char *const *lend_texts(std::vector<std::string> texts) {
    lent.texts = std::move(texts);
    lent.text_pointers.assign(lent.texts.size() + 1, nullptr);
    for (size_t i = 0; i < lent.texts.size(); ++i) lent.text_pointers[i] = lent.texts[i].c_str();
    return lent.text_pointers.data();
}

nd_array *const *lend_arrays(Arrays arrays) {
    lent.arrays.assign(arrays.size() + 1, nullptr);
    for (int64_t i = 0; i < arrays.size(); ++i) lent.arrays[i] = arrays[i].release();
    return lent.arrays.data();
}

Dims dims_from(const int64_t *values, size_t count) {
    require_list(values, count);
    return Dims(values, values + count);
}

MaybeDims maybe_dims(const int64_t *values, size_t count) {
    return values || count ? MaybeDims(dims_from(values, count)) : std::nullopt;
}

Arrays arrays_from(const nd_array *const *arrays, size_t count) {
    require_list(arrays, count);
    Arrays found;
    for (size_t i = 0; i < count; ++i) {
        if (!arrays[i]) fail(ND_ERROR_VALUE, "array ", i, " of the list is null");
        found.push_back(arrays[i]);
    }
    return found;
}

std::vector<std::string> texts_from(const char *const *texts, size_t count) {
    require_list(texts, count);
    std::vector<std::string> found;
    for (size_t i = 0; i < count; ++i) {
        if (!texts[i]) fail(ND_ERROR_VALUE, "text ", i, " of the list is null");
        found.emplace_back(texts[i]);
    }
    return found;
}

int64_t choice_from(int64_t value, int64_t last, const char *name) {
    if (value < 0 || value > last) fail(ND_ERROR_VALUE, value, " is not a value of `", name, "`");
    return value;
}

} // namespace nd

int32_t nd_version(void) { return ND_VERSION; }

const char *nd_last_error(void) { return nd::last_error; }

nd_status nd_last_status(void) { return nd::last_status; }
