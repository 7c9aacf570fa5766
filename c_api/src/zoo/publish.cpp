// Adding a model to a zoo. The index changes last and at once, so a reader never sees half of a model.
#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "exchange/files.h"
#include "zoo/cache.h"
#include "zoo/model.h"

namespace nd {
namespace {

// Publishers take turns, in this process and in others.
class Turn {
public:
    explicit Turn(const std::string &folder)
        : folder_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
        while (folder_ < 0 || flock(folder_, LOCK_EX)) {
            const int cause = errno;
            if (cause == EINTR && folder_ >= 0) continue;
            if (folder_ >= 0) close(folder_);
            fail(ND_ERROR_IO, "cannot lock ", folder, ": ", std::strerror(cause));
        }
    }
    Turn(const Turn &) = delete;
    ~Turn() { close(folder_); }

private:
    const int folder_;
};

void publish(const nd_model &model, const std::string &folder, const Host &host) {
    const Identity &id = model.identity;
    const std::string index_path = folder + "/index.json", below = id.name + "/" + id.version + "/";
    const std::string processing = model.processing.written().dump() + "\n";
    make_folder(folder);
    Turn turn(folder);
    Json index;
    if (size_of_file(index_path) >= 0)
        naming_damage(index_path, [&] {
            index = Json::parse(read_file(index_path));
            for (const Entry &each : entries_in(index))
                if (each.identity.name == id.name && each.identity.version == id.version)
                    fail(ND_ERROR_VALUE, folder, " already has ", id.name, " ", id.version,
                         ": give this model a new version");
        });
    make_folder(folder + "/" + below);
    auto described = [&](const char *name, Fn<void(const std::string &)> write) {
        const std::string path = folder + "/" + below + name;
        write(path);
        return ZooFile{below + name, host.sha256(path), size_of_file(path)};
    };
    Entry entry{id,
                described("graph.safetensors",
                          [&](const std::string &path) { save_graph(model.graph.plan->graph, path); }),
                described("processing.json",
                          [&](const std::string &path) { write_file(path, std::string_view(processing)); })};
    write_file(index_path, std::string_view(with_entry(index, entry)));
}

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_model_publish_with(const nd_model *model, const char *folder, nd_digest digest, void *context) {
    return guard(__func__, {}, [&] {
        publish(*required(model, "model"), required(folder, "folder"),
                {nullptr, required(digest, "digest"), context});
    });
}
