// A zoo's index.json, which docs/zoo.md describes.
#pragma once

#include "exchange/json.h"

namespace nd {

struct Identity {
    std::string name, version, task;
};

struct ZooFile {
    std::string path, sha256;
    int64_t size;
};

struct Entry {
    Identity identity;
    ZooFile graph, processing;
};

constexpr int64_t LARGEST_INDEX = 64 << 20;

// By name, and then from the highest version down.
std::vector<Entry> entries_in(const Json &index);
// The text of an index with one more entry. Whatever else it holds is kept. `index` may be null.
std::string with_entry(const Json &index, const Entry &entry);

// Fails unless each part is fit to be a file's name on any system, and part of a URL.
void require_plain(const Identity &identity);
// Fails for a path that could leave the zoo, or a checksum that could leave the cache.
void require_safe(const ZooFile &file);

} // namespace nd
