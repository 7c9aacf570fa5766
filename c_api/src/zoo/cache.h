// The local copies of zoos' files. Each is named by its SHA-256, and gets that name only once it has been
// checked. So an interrupted download is never used, and downloads at the same time need no lock.
#pragma once

#include "ndcore/zoo.h"
#include "zoo/index.h"

namespace nd {

// What the caller's language does for us.
struct Host {
    void fetch_to(const std::string &path, const std::string &destination, int64_t most_bytes) const;
    std::string sha256(const std::string &file) const;

    nd_fetch fetch;
    nd_digest digest;
    void *context;
};

class Cache {
public:
    // Null means the default folder.
    explicit Cache(const char *folder);

    // The contents of a file that is never cached.
    std::string download(const Host &host, const std::string &path, int64_t most_bytes) const;
    // The path of a sound copy.
    std::string copy_of(const Host &host, const ZooFile &file) const;

private:
    std::string folder_;
};

void make_folder(const std::string &path);
// -1 if there is no such file.
int64_t size_of_file(const std::string &path);

} // namespace nd
