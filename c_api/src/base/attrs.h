// The arguments of an operation that are not arrays. A graph file stores them by name.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "base/array.h"

namespace nd {

struct Attr {
    // An absent optional value is not stored. Booleans and enums are integers.
    using Value = std::variant<std::monostate, int64_t, double, Dims, std::string>;

    template <class T, class = std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>>
    Attr(const char *name, T value) : Attr(name, MaybeInt(int64_t(value))) {}
    Attr(const char *name, MaybeInt value);
    Attr(const char *name, double value);
    Attr(const char *name, const Dims &value);
    Attr(const char *name, const MaybeDims &value);
    Attr(const char *name, const std::string &value);
    Attr(const Attr &other);
    Attr &operator=(const Attr &other);
    ~Attr();

    std::string name;
    Value value;
};

// Written as {{"axis", 1}, {"keepdims", true}}. Asking for one that is missing or of another type fails.
class Attrs {
public:
    Attrs() = default;
    Attrs(std::initializer_list<Attr> given);

    int64_t integer(const char *name) const;
    bool flag(const char *name) const { return integer(name); }
    nd_dtype dtype(const char *name) const { return dtype_from(integer(name)); }
    double real(const char *name) const;
    const Dims &dims(const char *name) const;
    const std::string &text(const char *name) const;
    bool has(const char *name) const;
    MaybeInt maybe_int(const char *name) const;
    MaybeDims maybe_dims(const char *name) const;

    std::vector<Attr> items;
    // What only this process can know, such as a generator of random numbers. It is never saved.
    std::shared_ptr<void> context;
};

} // namespace nd
