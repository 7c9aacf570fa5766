// .npy and safetensors files. What loads can be printed, summed, and saved as the same elements.
#include "exchange/files.h"
#include "exchange/safetensors.h"
#include "harness.h"

namespace nd::fuzz {
namespace {

void use(const Array &x) {
    const char *text;
    nd_array *out;
    require(nd_to_text(x.get(), &text) == ND_OK, "an array can be printed");
    if (done(nd_astype(x.get(), ND_DTYPE_INT32, true, ND_DEVICE_CPU, &out))) Array::adopt(out);
    bytes_of(x);
}

void require_same(const Array &a, const Array &b) {
    require(describe(a) == describe(b) && bytes_of(a) == bytes_of(b), "an array is loaded as it was saved");
}

void attempt_npy(const std::string &input) {
    nd_array *out;
    if (!loaded(nd_load(as_file(input), &out))) return;
    const Array x = Array::adopt(out);
    use(x);
    if (!now_and_then(input, 64)) return;
    const std::string path = scratch("saved.npy");
    require(!nd_save(path.c_str(), x.get()) && !nd_load(path.c_str(), &out), "what loads can be saved");
    require_same(x, Array::adopt(out));
}

std::string npy(char version, const std::string &header, const std::string &elements) {
    return "\x93NUMPY" + std::string{version, 0} + with_header(header, "").substr(0, version == 1 ? 2 : 4) +
           header + elements;
}

std::string npy_header(const std::string &descr, bool fortran, const std::string &lengths) {
    return "{'descr': '" + descr + "', 'fortran_order': " + (fortran ? "True" : "False") + ", 'shape': (" +
           lengths + "), }\n";
}

constexpr const char *CODES[] = {"|b1", "|i1", "<i2", ">i4", "<i8", "u1",  "=u2", "<u4",
                                 ">u8", "<f2", ">f2", "<f4", ">f8", ">c8", "<c16"};

Texts npy_seeds() {
    Texts all;
    for (const char *code : CODES)
        all.push_back(
            npy(1 + all.size() % 3, npy_header(code, all.size() % 2, "2, 3L"), std::string(96, 'a')));
    return all;
}

// Keeps the header's length true.
std::string mutate_npy(const std::string &file, Random &random) {
    const size_t first = file.find('{'), last = file.find('\n', first);
    if (last == file.npos) return "";
    std::string header = file.substr(first, last + 1 - first), elements = file.substr(last + 1), lengths;
    for (int axes = random() % (random() % 8 ? 5 : 70); axes--;)
        lengths += std::to_string(random() % 2 ? 1 : some_integer(random)) + ",";
    const int way = random() % 4;
    if (way == 0)
        header = npy_header(pick(CODES, random), random() % 2, lengths);
    else if (way == 1)
        elements = mutated_bytes(elements);
    else
        header = mutated_bytes(header);
    return npy(1 + random() % 3, header, elements);
}

void attempt_safetensors(const std::string &input) {
    const char *const *names;
    nd_array *const *arrays;
    size_t count;
    if (!loaded(nd_load_safetensors(as_file(input), &names, &count, &arrays, &count))) return;
    Tensors file;
    for (size_t i = 0; i < count; ++i) file.arrays.emplace_back(names[i], Array::adopt(arrays[i]));
    for (const auto &each : file.arrays) use(each.second);
    if (!now_and_then(input, 64)) return;
    save_safetensors(scratch("saved.safetensors"), file);
    const Tensors again = load_safetensors(scratch("saved.safetensors"));
    for (size_t i = 0; i < count; ++i) require_same(file.arrays[i].second, again.arrays.at(i).second);
}

Texts safetensors_seeds() {
    Texts all;
    for (int dtype = 0; dtype < ND_DTYPE_COMPLEX128; ++dtype) {
        const Tensors file{{{"a", counting({2, 3}, nd_dtype(dtype))}, {"é\n", counting({}, ND_DTYPE_INT16)}},
                           {{"key", "value"}}};
        save_safetensors(scratch("saved.safetensors"), file);
        all.push_back(read_file(scratch("saved.safetensors")));
    }
    return all;
}

const Harness NPY("npy", attempt_npy, npy_seeds, mutate_npy);
const Harness SAFETENSORS("safetensors", attempt_safetensors, safetensors_seeds, mutated_safetensors);

} // namespace
} // namespace nd::fuzz
