// A file is the length of its header in 8 bytes, that header as JSON, and the elements with no gaps.
#include "exchange/safetensors.h"

#include <algorithm>
#include <set>

#include "base/boundary.h"
#include "base/op.h"
#include "exchange/json.h"
#include "exchange/stored.h"
#include "ndcore/exchange.h"

namespace nd {
namespace {

// The format's own limit.
constexpr uint64_t MOST_HEADER = 100'000'000;
constexpr char METADATA[] = "__metadata__";
// By nd_dtype. The format has no complex128.
constexpr const char *NAMES[] = {"BOOL", "I8",  "I16", "I32", "I64", "U8",
                                 "U16",  "U32", "U64", "F32", "F64", "C64"};

Stored stored_as(const std::string &name) {
    if (name == "F16") return {ND_DTYPE_FLOAT32, Stored::HALF};
    if (name == "BF16") return {ND_DTYPE_FLOAT32, Stored::BRAIN};
    for (size_t dtype = 0; dtype < std::size(NAMES); ++dtype)
        if (name == NAMES[dtype]) return {nd_dtype(dtype)};
    fail(ND_ERROR_FORMAT, "ndcore cannot read the data type ", name);
}

struct Entry {
    std::string name;
    Stored stored;
    Dims shape, span;
};

Entry entry_from(const std::string &name, const Json &fields) {
    Entry entry{name, stored_as(fields.at("dtype").text()), fields.at("shape").dims(),
                fields.at("data_offsets").dims()};
    const Dims &span = entry.span;
    int64_t bytes = entry.stored.bytes(entry.shape);
    if (span.size() != 2 || span[0] < 0 || span[1] < span[0] || span[1] - span[0] != bytes)
        fail(ND_ERROR_FORMAT, "the offsets ", span, " do not span the ", bytes, " bytes of ", entry.shape);
    return entry;
}

// Tensors that overlapped could ask for far more memory than the file has bytes.
void require_tiling(const std::vector<Entry> &entries, int64_t size) {
    std::vector<std::pair<int64_t, int64_t>> spans;
    for (const Entry &entry : entries) spans.emplace_back(entry.span[0], entry.span[1]);
    std::sort(spans.begin(), spans.end());
    int64_t end = 0;
    for (auto [first, last] : spans) {
        if (first != end) fail(ND_ERROR_FORMAT, "the tensors overlap or leave a gap at offset ", first);
        end = last;
    }
    if (end != size)
        fail(ND_ERROR_FORMAT, end > size ? "it is cut short" : "it is too long", ": it has ", size,
             " bytes of elements, but its header describes ", end);
}

Tensors read(const Source &source) {
    const uint64_t length = source.number(0, 8);
    if (length > MOST_HEADER)
        fail(ND_ERROR_FORMAT, "it is not a safetensors file: its header would have ", length, " bytes");
    const Json header = Json::parse(source.text(8, length));
    Tensors tensors;
    std::vector<Entry> entries;
    for (const auto &member : header.members())
        naming_damage("\"" + member.first.substr(0, 200) + "\"", [&] {
            if (member.first != METADATA) return entries.push_back(entry_from(member.first, member.second));
            if (member.second.is_null()) return;
            for (const auto &[key, value] : member.second.members()) tensors.metadata[key] = value.text();
        });
    const int64_t start = 8 + length;
    require_tiling(entries, source.size() - start);
    for (const Entry &entry : entries)
        tensors.arrays.emplace_back(entry.name,
                                    entry.stored.read(source, start + entry.span[0], entry.shape));
    return tensors;
}

void write(const Tensors &tensors, Sink sink) {
    Json::Members header, metadata(tensors.metadata.begin(), tensors.metadata.end());
    std::set<std::string_view> names;
    for (const auto &[name, x] : tensors.arrays) {
        if (name == METADATA) fail(ND_ERROR_VALUE, "the format keeps the name ", name, " for itself");
        if (!names.insert(name).second) fail(ND_ERROR_VALUE, "the name \"", name, "\" is repeated");
        if (x.dtype() == ND_DTYPE_COMPLEX128)
            fail(ND_ERROR_TYPE, "\"", name, "\" is complex128, which the format lacks: use a .npy file");
        will_read(x);
        header.emplace_back(name, Json());
    }
    // The widest elements come first, so that all are aligned for a reader that maps the file.
    Arrays in_order;
    int64_t end = 0;
    for (int64_t size : {8, 4, 2, 1})
        for (size_t i = 0; i < header.size(); ++i) {
            const Array &x = tensors.arrays[i].second;
            if (x.item_size() != size) continue;
            Dims span{end, checked_add(end, x.size() * size)};
            header[i].second =
                Json::Members{{"dtype", NAMES[x.dtype()]}, {"shape", x.shape()}, {"data_offsets", span}};
            in_order.push_back(x);
            end = span[1];
        }
    if (!metadata.empty()) header.emplace_back(METADATA, std::move(metadata));
    std::string text = Json(std::move(header)).dump();
    text.append(-text.size() % 8, ' ');
    const uint64_t length = text.size();
    if (length > MOST_HEADER) fail(ND_ERROR_VALUE, "a header can have ", MOST_HEADER, " bytes, not ", length);
    sink({reinterpret_cast<const char *>(&length), sizeof length});
    sink(text);
    for (const Array &x : in_order) write_elements(x, sink);
}

} // namespace

void save_safetensors(const std::string &path, const Tensors &tensors) {
    write_file(path, [&](Sink sink) { write(tensors, sink); });
}

Tensors load_safetensors(const std::string &path) {
    Tensors tensors;
    naming_damage(path, [&] { tensors = read(Source::file(path)); });
    return tensors;
}

} // namespace nd

using namespace nd;

nd_status nd_save_safetensors(const char *path, const char *const *names, size_t names_count,
                              const nd_array *const *arrays, size_t arrays_count) {
    return guard(__func__, {arrays, arrays_count}, [&] {
        if (names_count != arrays_count)
            fail(ND_ERROR_VALUE, "there are ", names_count, " names for ", arrays_count, " arrays");
        std::vector<std::string> keys = texts_from(names, names_count);
        Arrays values = arrays_from(arrays, arrays_count);
        Tensors tensors;
        for (size_t i = 0; i < keys.size(); ++i) tensors.arrays.emplace_back(keys[i], values[i]);
        save_safetensors(required(path, "path"), tensors);
    });
}

nd_status nd_load_safetensors(const char *path, const char *const **names, size_t *names_count,
                              nd_array *const **arrays, size_t *arrays_count) {
    return guard(__func__, {}, [&] {
        require_outputs({names, names_count, arrays, arrays_count});
        std::vector<std::string> keys;
        Arrays values;
        for (auto &[name, x] : load_safetensors(required(path, "path")).arrays) {
            if (name.find('\0') != name.npos)
                fail(ND_ERROR_FORMAT, path, ": a tensor's name holds the character zero");
            keys.push_back(name);
            values.push_back(x);
        }
        const size_t count = keys.size();
        const char *const *texts = lend_texts(std::move(keys));
        *arrays = lend_arrays(std::move(values));
        *names = texts;
        *names_count = *arrays_count = count;
    });
}
