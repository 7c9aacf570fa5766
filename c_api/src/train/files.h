// The safetensors files that training writes. Their metadata has the format's name, with its version as
// value.
#pragma once

#include "exchange/safetensors.h"

namespace nd {

struct Format {
    const char *name;
    int version;
    // Whether a file from elsewhere, which has no version, will do.
    bool open;
};
constexpr Format PARAMETERS{"ndcore.parameters", 1, true}, CHECKPOINT{"ndcore.checkpoint", 1, false};

void save_as(const Format &format, const std::string &path, Tensors file);
// Adds the path to the message of any failure in `use`.
void load_as(const Format &format, const std::string &path, Fn<void(Tensors &)> use);

} // namespace nd
