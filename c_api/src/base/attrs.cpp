#include "base/attrs.h"

namespace nd {
namespace {

template <class T> const T &value_of(const Attrs &attrs, const char *name) {
    for (const Attr &each : attrs.items) {
        if (each.name != name) continue;
        if (const T *value = std::get_if<T>(&each.value)) return *value;
        fail(ND_ERROR_VALUE, "the attribute `", name, "` has the wrong type");
    }
    fail(ND_ERROR_VALUE, "the attribute `", name, "` is missing");
}

} // namespace

Attr::Attr(const char *name, MaybeInt value) : name(name), value(value ? Value(*value) : Value()) {}
Attr::Attr(const char *name, double value) : name(name), value(value) {}
Attr::Attr(const char *name, const Dims &value) : name(name), value(value) {}
Attr::Attr(const char *name, const MaybeDims &value) : name(name), value(value ? Value(*value) : Value()) {}
Attr::Attr(const char *name, const std::string &value) : name(name), value(value) {}
Attr::Attr(const Attr &other) = default;
Attr &Attr::operator=(const Attr &other) = default;
Attr::~Attr() = default;

Attrs::Attrs(std::initializer_list<Attr> given) {
    items.reserve(given.size());
    for (const Attr &each : given)
        if (each.value.index()) items.push_back(each);
}

int64_t Attrs::integer(const char *name) const { return value_of<int64_t>(*this, name); }
double Attrs::real(const char *name) const { return value_of<double>(*this, name); }
const Dims &Attrs::dims(const char *name) const { return value_of<Dims>(*this, name); }
const std::string &Attrs::text(const char *name) const { return value_of<std::string>(*this, name); }

bool Attrs::has(const char *name) const {
    for (const Attr &each : items)
        if (each.name == name) return true;
    return false;
}

MaybeInt Attrs::maybe_int(const char *name) const {
    return has(name) ? MaybeInt(integer(name)) : std::nullopt;
}
MaybeDims Attrs::maybe_dims(const char *name) const {
    return has(name) ? MaybeDims(dims(name)) : std::nullopt;
}

} // namespace nd
