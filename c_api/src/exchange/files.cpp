#include "exchange/files.h"

#include <atomic>
#include <climits>
#include <fcntl.h>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

namespace nd {
namespace {

[[noreturn]] void fail_io(const char *action, const std::string &path) {
    int cause = errno;
    fail(ND_ERROR_IO, "cannot ", action, " ", path, ": ", std::generic_category().message(cause));
}

// A new file beside `target`, which is removed unless it has taken the target's place.
class Replacement {
public:
    Replacement(const std::string &target, const std::string &shown)
        : target_(target), shown_(shown), folder_(target.substr(0, target.rfind('/') + 1)) {
        static std::atomic<uint64_t> serial{0};
        do {
            path_ = join({folder_, ".ndcore-", getpid(), "-", serial++, ".tmp"});
            file_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        } while (file_ < 0 && errno == EEXIST);
        check(file_);
    }
    Replacement(const Replacement &) = delete;
    ~Replacement() {
        if (file_ >= 0) close(file_);
        if (!placed_) unlink(path_.c_str());
    }

    // Some file systems have no permissions, which is no reason to fail.
    void set_mode(mode_t mode) { fchmod(file_, mode); }

    void append(std::string_view bytes) {
        while (!bytes.empty()) {
            ssize_t done = write(file_, bytes.data(), bytes.size());
            if (done < 0 && errno == EINTR) continue;
            check(done);
            bytes.remove_prefix(done);
        }
    }

    void place() {
        const std::string here = folder_ + ".";
        check(fsync(file_));
        check(close(std::exchange(file_, -1)));
        check(rename(path_.c_str(), target_.c_str()));
        placed_ = true;
        if (int folder = open(here.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC); folder >= 0) {
            fsync(folder);
            close(folder);
        }
    }

private:
    void check(ssize_t result) const {
        if (result < 0) fail_io("write", shown_);
    }

    const std::string target_, shown_, folder_;
    std::string path_;
    int file_;
    bool placed_ = false;
};

} // namespace

Source Source::file(const std::string &path) {
    std::string kept = path;
    // Opening a pipe would otherwise wait for a writer.
    int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) fail_io("read", path);
    struct stat status;
    if (fstat(file, &status) || !S_ISREG(status.st_mode)) {
        close(file);
        fail(ND_ERROR_IO, "cannot read ", path, ": it is not a regular file");
    }
    return Source(file, std::move(kept), status.st_size);
}

Source::~Source() { close(file_); }

void Source::require(int64_t offset, int64_t count) const {
    if (offset < 0 || count < 0 || offset > size_ || count > size_ - offset)
        fail(ND_ERROR_FORMAT, "it is cut short: it has ", size_, " bytes, but should have ", uint64_t(count),
             " from byte ", offset);
}

void Source::read(int64_t offset, int64_t count, void *to) const {
    require(offset, count);
    for (int64_t done = 0; done < count;) {
        ssize_t more = pread(file_, static_cast<char *>(to) + done, count - done, offset + done);
        if (more < 0 && errno == EINTR) continue;
        if (more < 0) fail_io("read", path_);
        if (more == 0) fail(ND_ERROR_IO, "cannot read ", path_, ": it became shorter meanwhile");
        done += more;
    }
}

std::string Source::text(int64_t offset, int64_t count) const {
    require(offset, count);
    std::string bytes(count, '\0');
    read(offset, count, bytes.data());
    return bytes;
}

uint64_t Source::number(int64_t offset, int count) const {
    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files hold elements as memory does");
    uint64_t value = 0;
    read(offset, count, &value);
    return value;
}

std::string read_file(const std::string &path) {
    Source source = Source::file(path);
    return source.text(0, source.size());
}

void naming_damage(const std::string &name, Fn<void()> body) {
    try {
        body();
    } catch (Error &error) {
        if (error.status == ND_ERROR_FORMAT) error.message = name + ": " + error.message;
        throw;
    }
}

void write_file(const std::string &path, Fn<void(Sink)> content) {
    if (path.empty()) fail(ND_ERROR_IO, "cannot write a file whose path is empty");
    struct stat status;
    bool exists = !stat(path.c_str(), &status);
    if (exists && !S_ISREG(status.st_mode))
        fail(ND_ERROR_IO, "cannot write ", path, ": it is not a regular file");
    // A link stays a link, and the file keeps its permissions.
    char resolved[PATH_MAX];
    Replacement file(exists && realpath(path.c_str(), resolved) ? resolved : path, path);
    if (exists) file.set_mode(status.st_mode & 0777);
    content([&](std::string_view bytes) { file.append(bytes); });
    file.place();
}

void write_file(const std::string &path, std::string_view content) {
    write_file(path, [&](Sink sink) { sink(content); });
}

} // namespace nd
