// The safetensors format, in which all weights are stored.
#pragma once

#include <map>
#include <vector>

#include "base/array.h"

namespace nd {

struct Tensors {
    std::vector<std::pair<std::string, Array>> arrays;
    std::map<std::string, std::string> metadata;
};

// The file appears whole or not at all.
void save_safetensors(const std::string &path, const Tensors &tensors);
Tensors load_safetensors(const std::string &path);

} // namespace nd
