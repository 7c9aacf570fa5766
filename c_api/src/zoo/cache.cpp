#include "zoo/cache.h"

#include <cstring>
#include <filesystem>
#include <unistd.h>

#include "base/boundary.h"
#include "exchange/files.h"

namespace nd {
namespace {

namespace fs = std::filesystem;

std::string default_folder() {
    const std::pair<const char *, const char *> places[] = {
        {"NDCORE_CACHE", ""}, {"XDG_CACHE_HOME", "/ndcore/zoo"}, {"HOME", "/.cache/ndcore/zoo"}};
    for (auto [variable, below] : places)
        if (const char *value = std::getenv(variable); value && *value) return join({value, below});
    fail(ND_ERROR_IO, "there is no home folder for the cache: set NDCORE_CACHE");
}

// A new file for a download, which is removed unless it has been renamed.
class Part {
public:
    explicit Part(const std::string &folder) : path(folder + "/XXXXXX.part") {
        make_folder(folder);
        int file = mkstemps(path.data(), 5);
        if (file < 0) fail(ND_ERROR_IO, "cannot write in the cache ", folder, ": ", std::strerror(errno));
        close(file);
        remove_abandoned(folder);
    }
    Part(const Part &) = delete;
    ~Part() { unlink(path.c_str()); }

    std::string path;

private:
    // A process that was killed leaves its part behind.
    static void remove_abandoned(const std::string &folder) {
        const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
        std::error_code unlisted, ignored;
        for (fs::directory_iterator each(folder, unlisted), end; !unlisted && each != end;
             each.increment(unlisted)) {
            const fs::path name = each->path().filename();
            if (name.extension() == ".part" && name.native().size() == 11 &&
                each->last_write_time(ignored) < yesterday)
                fs::remove(each->path(), ignored);
        }
    }
};

} // namespace

void Host::fetch_to(const std::string &path, const std::string &destination, int64_t most_bytes) const {
    if (required(fetch, "fetch")(context, path.c_str(), destination.c_str(), most_bytes))
        fail(ND_ERROR_IO, "cannot fetch ", path);
}

std::string Host::sha256(const std::string &file) const {
    uint8_t bytes[32] = {};
    if (required(digest, "digest")(context, file.c_str(), bytes))
        fail(ND_ERROR_IO, "cannot compute the checksum of ", file);
    std::string text;
    for (uint8_t byte : bytes) text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    return text;
}

void make_folder(const std::string &path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) fail(ND_ERROR_IO, "cannot make the folder ", path, ": ", error.message());
}

int64_t size_of_file(const std::string &path) {
    std::error_code error;
    return fs::file_size(path, error);
}

Cache::Cache(const char *folder) : folder_(folder ? folder : default_folder()) {}

std::string Cache::download(const Host &host, const std::string &path, int64_t most_bytes) const {
    Part part(folder_);
    host.fetch_to(path, part.path, most_bytes + 1);
    if (size_of_file(part.path) > most_bytes)
        fail(ND_ERROR_FORMAT, path, " has more than ", most_bytes, " bytes");
    return read_file(part.path);
}

std::string Cache::copy_of(const Host &host, const ZooFile &file) const {
    require_safe(file);
    const std::string kept = folder_ + "/" + file.sha256;
    if (size_of_file(kept) == file.size && host.sha256(kept) == file.sha256) return kept;
    Part part(folder_);
    host.fetch_to(file.path, part.path, file.size + 1);
    if (int64_t size = size_of_file(part.path); size != file.size)
        fail(ND_ERROR_FORMAT, file.path, size < file.size ? " is truncated" : " is too long",
             ": the index says ", file.size, " bytes, and ", size < file.size ? Piece(size) : Piece("more"),
             " came");
    if (std::string found = host.sha256(part.path); found != file.sha256)
        fail(ND_ERROR_FORMAT, file.path, " has the wrong checksum: the index says ", file.sha256,
             ", and it is ", found);
    if (std::rename(part.path.c_str(), kept.c_str()))
        fail(ND_ERROR_IO, "cannot write ", kept, ": ", std::strerror(errno));
    return kept;
}

} // namespace nd
