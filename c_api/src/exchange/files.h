// Reading files, and writing them whole or not at all. Failures are ND_ERROR_IO, and name the file.
#pragma once

#include <string_view>

#include "base/error.h"

namespace nd {

// A regular file to read from.
class Source {
public:
    static Source file(const std::string &path);
    Source(const Source &) = delete;
    ~Source();

    int64_t size() const { return size_; }
    // Each fails with ND_ERROR_FORMAT, before it allocates, if the bytes are not all there.
    void require(int64_t offset, int64_t count) const;
    void read(int64_t offset, int64_t count, void *to) const;
    std::string text(int64_t offset, int64_t count) const;
    // An unsigned little-endian number of up to 8 bytes.
    uint64_t number(int64_t offset, int count) const;

private:
    Source(int file, std::string path, int64_t size) : file_(file), path_(std::move(path)), size_(size) {}

    int file_;
    std::string path_;
    int64_t size_;
};

std::string read_file(const std::string &path);

// Runs `body`, and puts `name` in front of the message of an ND_ERROR_FORMAT from it.
void naming_damage(const std::string &name, Fn<void()> body);

// Takes the next bytes of a file.
using Sink = Fn<void(std::string_view)>;

// Replaces the file only once all of it is on the disk. After a failure the folder is as it was.
void write_file(const std::string &path, Fn<void(Sink)> content);
void write_file(const std::string &path, std::string_view content);

} // namespace nd
