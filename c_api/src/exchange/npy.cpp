// NumPy's .npy files: a magic string, a version, a header that is a Python dict, and the elements.
#include <algorithm>
#include <charconv>

#include "base/boundary.h"
#include "base/op.h"
#include "exchange/stored.h"
#include "ndcore/exchange.h"

namespace nd {
namespace {

constexpr char MAGIC[] = "\x93NUMPY";
// By nd_dtype.
constexpr const char *CODES[DTYPE_COUNT] = {"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                            "u4", "u8", "f4", "f8", "c8", "c16"};

Stored stored_as(const std::string &descr) {
    size_t marks = descr.find_first_of("<>|=") == 0;
    bool big_endian = marks && descr[0] == '>';
    if (descr.substr(marks) == "f2") return {ND_DTYPE_FLOAT32, Stored::HALF, big_endian};
    for (int dtype = 0; dtype < DTYPE_COUNT; ++dtype)
        if (descr.substr(marks) == CODES[dtype]) return {nd_dtype(dtype), Stored::NONE, big_endian};
    fail(ND_ERROR_FORMAT, "ndcore cannot read the data type '", descr, "'");
}

class Header {
public:
    explicit Header(std::string_view text) : rest_(text) {
        expect("{");
        each_until("}", [&] { member(); });
        if (!take("") || !rest_.empty()) fail_at("its end");
        if (!stored || !fortran_order || !shape)
            fail(ND_ERROR_FORMAT, "its header needs descr, fortran_order and shape");
    }

    std::optional<Stored> stored;
    std::optional<bool> fortran_order;
    MaybeDims shape;

private:
    [[noreturn]] void fail_at(const std::string &wanted) const {
        fail(ND_ERROR_FORMAT, "its header has \"", std::string(rest_.substr(0, 20)), "\" where ", wanted,
             " should be");
    }
    bool take(std::string_view word) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        bool found = rest_.substr(0, word.size()) == word;
        if (found) rest_.remove_prefix(word.size());
        return found;
    }
    void expect(const char *word) {
        if (!take(word)) fail_at(word);
    }
    void each_until(const char *end, Fn<void()> item) {
        while (!take(end)) {
            item();
            if (!take(",")) return expect(end);
        }
    }
    std::string string() {
        size_t end = take("'") ? rest_.find('\'') : take("\"") ? rest_.find('"') : rest_.npos;
        if (end == rest_.npos) fail_at("a string");
        std::string found(rest_.substr(0, end));
        rest_.remove_prefix(end + 1);
        return found;
    }
    int64_t length() {
        int64_t value;
        auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        if (error != std::errc()) fail_at("a length");
        rest_.remove_prefix(end - rest_.data());
        take("L"); // As Python 2 wrote it.
        return value;
    }
    void member() {
        const std::string key = string();
        expect(":");
        if (key == "descr") {
            if (take("[")) fail(ND_ERROR_FORMAT, "ndcore cannot read a structured data type");
            stored = stored_as(string());
        } else if (key == "fortran_order") {
            fortran_order = take("True");
            if (!*fortran_order && !take("False")) fail_at("True or False");
        } else if (key == "shape") {
            shape = Dims();
            expect("(");
            each_until(")", [&] { shape->push_back(length()); });
        } else {
            fail(ND_ERROR_FORMAT, "its header has the unknown key '", key, "'");
        }
    }

    std::string_view rest_;
};

Dims reversed(Dims values) {
    std::reverse(values.begin(), values.end());
    return values;
}

Array read(const Source &source) {
    if (source.text(0, 6) != MAGIC) fail(ND_ERROR_FORMAT, "it is not a .npy file");
    const int major = source.number(6, 1), minor = source.number(7, 1), width = major == 1 ? 2 : 4;
    if (major < 1 || major > 3 || minor)
        fail(ND_ERROR_FORMAT, "its version is ", major, ".", minor, ", but ndcore reads 1.0, 2.0 and 3.0");
    const std::string text = source.text(8 + width, source.number(8, width));
    const Header header(text);
    const Dims &shape = *header.shape;
    Array x = header.stored->read(source, 8 + width + text.size(), shape);
    return *header.fortran_order ? view(x, shape, reversed(row_major(reversed(shape)))) : x;
}

// Version 1.0, which has room for any shape.
std::string header_of(const Array &x) {
    std::string lengths;
    for (int64_t length : x.shape()) lengths += join({lengths.empty() ? "" : ", ", length});
    std::string text =
        join({"{'descr': '", x.item_size() == 1 ? "|" : "<", CODES[x.dtype()],
              "', 'fortran_order': False, 'shape': (", lengths, x.ndim() == 1 ? "," : "", "), }"});
    text.append(-(10 + text.size() + 1) % 64, ' ').push_back('\n');
    return MAGIC + std::string{1, 0, char(text.size()), char(text.size() >> 8)} + text;
}

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_save(const char *path, const nd_array *x) {
    return guard(__func__, {x}, [&] {
        will_read(required(x, "x"));
        write_file(required(path, "path"), [&](Sink sink) {
            sink(header_of(x));
            write_elements(x, sink);
        });
    });
}

nd_status nd_load(const char *path, nd_array **out) {
    return give(__func__, {}, out, [&] {
        Array x;
        naming_damage(required(path, "path"), [&] { x = read(Source::file(path)); });
        return x;
    });
}
