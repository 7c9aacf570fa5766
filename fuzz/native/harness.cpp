// libFuzzer's entry points. The command is: ndcore_fuzz --NAME --FOLDER [libFuzzer's arguments].
#include "harness.h"

#include <cstring>
#include <fstream>
#include <map>
#include <sys/mman.h>
#include <unistd.h>

namespace nd::fuzz {
namespace {

std::map<std::string, const Harness *> &harnesses() {
    static std::map<std::string, const Harness *> all;
    return all;
}

const Harness *chosen;
std::string folder;

} // namespace

Harness::Harness(const char *name, Attempt attempt, Seeds seeds, Mutate mutate)
    : attempt(attempt), seeds(seeds), mutate(mutate) {
    harnesses()[name] = this;
}

void require(bool holds, const std::string &claim) {
    if (holds) return;
    std::fprintf(stderr, "SUMMARY: it is false that %s\nThe last error: %s\n", claim.c_str(),
                 nd_last_error());
    std::abort();
}

bool done(nd_status status) {
    require(status != ND_ERROR_INTERNAL, "no error is internal");
    return status == ND_OK;
}

bool loaded(nd_status status) {
    require(status != ND_ERROR_MEMORY, "a small input takes little memory");
    return done(status);
}

std::string scratch(const std::string &name) { return folder + "/" + name; }
std::string in_repository(const std::string &name) { return REPOSITORY "/" + name; }

const char *as_file(const std::string &bytes) {
    static const int file = memfd_create("input", 0);
    static const std::string path = "/proc/self/fd/" + std::to_string(file);
    require(!ftruncate(file, bytes.size()) &&
                pwrite(file, bytes.data(), bytes.size(), 0) == ssize_t(bytes.size()),
            "the input can be stored");
    return path.c_str();
}

void store(const std::string &path, const std::string &bytes) { std::ofstream(path) << bytes; }

Array counting(const Dims &shape, nd_dtype dtype, int64_t period) {
    Array x = empty(shape, ND_DTYPE_INT64);
    int64_t *elements = x.data<int64_t>();
    for (int64_t i = 0, count = x.size(); i < count; ++i) elements[i] = (i + 1) % period;
    return cast(x, dtype);
}

std::string bytes_of(const Array &x) { return std::string(copied(x).data(), x.size() * x.item_size()); }

bool now_and_then(const std::string &input, size_t period) {
    return std::hash<std::string>()(input) % period == 0;
}

} // namespace nd::fuzz

using namespace nd::fuzz;

// Recording where each block came from, and keeping freed ones apart, is much of the time that an input
// takes.
extern "C" const char *__asan_default_options() { return "malloc_context_size=2:quarantine_size_mb=16"; }

extern "C" int LLVMFuzzerInitialize(int *count, char ***arguments) {
    require(*count > 2 && harnesses().count((*arguments)[1] + 2), "a harness and a folder are named");
    chosen = harnesses()[(*arguments)[1] + 2];
    folder = (*arguments)[2] + 2;
    nd_set_threads(1);
    nd_set_memory_limit(2 << 20);
    if (access(scratch("seeds/0").c_str(), F_OK)) {
        const Texts seeds = chosen->seeds();
        for (size_t i = 0; i < seeds.size(); ++i) store(scratch("seeds/" + std::to_string(i)), seeds[i]);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    nd_random_seed(0);
    chosen->attempt({data, size});
    return 0;
}

extern "C" size_t LLVMFuzzerMutate(char *data, size_t size, size_t most);

extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t most, unsigned seed) {
    Random random(seed);
    try {
        const std::string made = chosen->mutate && random() % 8 ? chosen->mutate({data, size}, random) : "";
        if (!made.empty() && made.size() <= most) return made.copy(data, most);
    } catch (const nd::Error &) {
        // It has lost its form already.
    }
    return LLVMFuzzerMutate(data, size, most);
}
