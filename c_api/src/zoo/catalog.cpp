// Finding and loading a zoo's models.
#include "exchange/files.h"
#include "zoo/cache.h"
#include "zoo/model.h"

struct nd_catalog {
    std::string location;
    nd::Cache cache;
    std::vector<nd::Entry> entries;
};

namespace nd {
namespace {

std::vector<const Entry *> matching(const nd_catalog *catalog, const char *name, const char *version,
                                    const char *task) {
    std::vector<const Entry *> found;
    for (const Entry &each : required(catalog, "catalog")->entries) {
        const Identity &id = each.identity;
        if ((!name || id.name == name) && (!version || id.version == version) && (!task || id.task == task))
            found.push_back(&each);
    }
    return found;
}

std::string listed(const std::vector<const Entry *> &entries) {
    std::string text;
    for (size_t i = 0; i < entries.size() && i < 10; ++i) {
        const Identity &id = entries[i]->identity;
        text += join({i ? ", " : "", id.name, " ", id.version, " (", id.task, ")"});
    }
    return entries.empty() ? "none" : entries.size() > 10 ? text + " and more" : text;
}

const Entry &chosen(const nd_catalog *catalog, const char *name, const char *version, const char *task) {
    std::vector<const Entry *> found = matching(catalog, name, version, task);
    if (found.empty()) {
        found = matching(catalog, name, nullptr, nullptr);
        fail(ND_ERROR_VALUE, catalog->location, " has no model", name ? join({" called '", name, "'"}) : "",
             version ? join({" of version ", version}) : "", task ? join({" for ", task}) : "",
             ". It has: ", listed(found.empty() ? matching(catalog, nullptr, nullptr, nullptr) : found));
    }
    if (found.front()->identity.name != found.back()->identity.name)
        fail(ND_ERROR_VALUE, "several models match, so give a name: ", listed(found));
    return *found.front();
}

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_catalog_new(const char *location, nd_fetch fetch, void *context, const char *cache,
                         nd_catalog **out) {
    return answer(__func__, {}, out, [&] {
        nd_catalog made{required(location, "location"), Cache(cache), {}};
        naming_damage(made.location + ": index.json", [&] {
            made.entries = entries_in(
                Json::parse(made.cache.download({fetch, nullptr, context}, "index.json", LARGEST_INDEX)));
        });
        return new nd_catalog(std::move(made));
    });
}

void nd_catalog_free(nd_catalog *catalog) { delete catalog; }

nd_status nd_catalog_find(const nd_catalog *catalog, const char *name, const char *version, const char *task,
                          const char *const **names, size_t *names_count, const char *const **versions,
                          size_t *versions_count, const char *const **tasks, size_t *tasks_count) {
    return guard(__func__, {}, [&] {
        require_outputs({names, names_count, versions, versions_count, tasks, tasks_count});
        std::vector<const Entry *> found = matching(catalog, name, version, task);
        std::vector<std::string> texts;
        for (auto part : {&Identity::name, &Identity::version, &Identity::task})
            for (const Entry *each : found) texts.push_back(each->identity.*part);
        *names = lend_texts(std::move(texts));
        *versions = *names + found.size();
        *tasks = *versions + found.size();
        *names_count = *versions_count = *tasks_count = found.size();
    });
}

nd_status nd_catalog_load(const nd_catalog *catalog, nd_fetch fetch, nd_digest digest, void *context,
                          const char *name, const char *version, const char *task, nd_model **out) {
    return guard(__func__, {}, [&] {
        require_outputs({out});
        const Entry &entry = chosen(catalog, name, version, task);
        const Host host{fetch, digest, context};
        naming_damage(join({catalog->location, ": ", entry.identity.name, " ", entry.identity.version}), [&] {
            Json processing = Json::parse(read_file(catalog->cache.copy_of(host, entry.processing)));
            nd_cached_op graph(load_graph(catalog->cache.copy_of(host, entry.graph)));
            *out = new nd_model{entry.identity, graph, Processing::from(processing)};
        });
    });
}
