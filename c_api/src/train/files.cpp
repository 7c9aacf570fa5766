#include "train/files.h"

namespace nd {

void save_as(const Format &format, const std::string &path, Tensors file) {
    file.metadata[format.name] = std::to_string(format.version);
    save_safetensors(path, file);
}

void load_as(const Format &format, const std::string &path, Fn<void(Tensors &)> use) {
    Tensors file = load_safetensors(path);
    try {
        auto version = file.metadata.find(format.name);
        if (version == file.metadata.end()) {
            if (!format.open) fail(ND_ERROR_FORMAT, "this is not an ", format.name, " file");
            if (file.metadata.count(CHECKPOINT.name))
                fail(ND_ERROR_FORMAT, "this is a checkpoint: load it with a trainer");
        } else if (version->second != std::to_string(format.version)) {
            fail(ND_ERROR_FORMAT, "this is version ", version->second, " of ", format.name,
                 ", and this ndcore reads version ", format.version, ": use a newer ndcore");
        }
        use(file);
    } catch (const Error &error) {
        fail(error.status, path, ": ", error.message);
    }
}

} // namespace nd
