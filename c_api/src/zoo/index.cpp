#include "zoo/index.h"

#include <algorithm>

namespace nd {
namespace {

constexpr int64_t FORMAT = 1;
constexpr char DIGITS[] = "0123456789";

bool is_plain(const std::string &word) {
    constexpr char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    return !word.empty() && word.size() <= 128 && word[0] != '.' &&
           word.find_first_not_of(allowed) == word.npos;
}

// Sorts as versions do: 1.9 before 1.10, and 2.0-rc1 before 2.0 before 2.0.1.
std::string rank_of(const std::string &version) {
    std::string rank;
    for (size_t at = 0; at < version.size();) {
        size_t digits = std::min(version.find_first_not_of(DIGITS, at), version.size()) - at;
        rank += digits               ? char('0' + std::min<size_t>(digits, 70)) + version.substr(at, digits)
                : version[at] == '-' ? "!"
                                     : version.substr(at, 1);
        at += std::max<size_t>(digits, 1);
    }
    return rank + "#";
}

ZooFile file_from(const Json &json) {
    return {json.at("path").text(), json.at("sha256").text(), json.at("size").integer()};
}

Json written(const ZooFile &file) {
    return Json::Members{{"path", file.path}, {"size", file.size}, {"sha256", file.sha256}};
}

} // namespace

std::vector<Entry> entries_in(const Json &index) {
    if (int64_t format = index.at("format").integer(); format != FORMAT)
        fail(ND_ERROR_FORMAT, "the index has format ", format, ", and this ndcore reads format ", FORMAT,
             ": use a newer ndcore");
    std::vector<Entry> entries;
    for (const Json &each : index.at("models").items())
        entries.push_back({{each.at("name").text(), each.at("version").text(), each.at("task").text()},
                           file_from(each.at("graph")),
                           file_from(each.at("processing"))});
    std::stable_sort(entries.begin(), entries.end(), [](const Entry &a, const Entry &b) {
        const Identity &x = a.identity, &y = b.identity;
        return x.name != y.name ? x.name < y.name : rank_of(x.version) > rank_of(y.version);
    });
    return entries;
}

std::string with_entry(const Json &index, const Entry &entry) {
    const Identity &id = entry.identity;
    std::string text = "{\n", models;
    for (const auto &[key, value] : index.is_null() ? Json::Members{{"format", FORMAT}} : index.members()) {
        if (key != "models") text += "  " + Json(key).dump() + ": " + value.dump() + ",\n";
        for (size_t i = 0; key == "models" && i < value.items().size(); ++i)
            models += "    " + value.items()[i].dump() + ",\n";
    }
    Json added = Json::Members{{"name", id.name},
                               {"version", id.version},
                               {"task", id.task},
                               {"graph", written(entry.graph)},
                               {"processing", written(entry.processing)}};
    return text + "  \"models\": [\n" + models + "    " + added.dump() + "\n  ]\n}\n";
}

void require_plain(const Identity &identity) {
    for (const std::string *word : {&identity.name, &identity.version, &identity.task})
        if (!is_plain(*word))
            fail(ND_ERROR_VALUE, "'", *word,
                 "' cannot be a name, version or task: use up to 128 ASCII letters, digits, "
                 "'.', '-' and '_', and do not start with '.'");
}

void require_safe(const ZooFile &file) {
    for (size_t at = 0, end = 0; end != file.path.npos; at = end + 1) {
        end = file.path.find('/', at);
        if (!is_plain(file.path.substr(at, end - at)))
            fail(ND_ERROR_FORMAT, "the path '", file.path,
                 "' could leave the zoo: it must be relative, with parts of ASCII "
                 "letters, digits, '.', '-' and '_' that do not start with '.'");
    }
    if (file.sha256.size() != 64 || file.sha256.find_first_not_of("0123456789abcdef") != file.sha256.npos)
        fail(ND_ERROR_FORMAT, "the checksum of '", file.path, "' is not 64 lower-case hexadecimal digits");
    if (uint64_t(file.size) >> 48)
        fail(ND_ERROR_FORMAT, "'", file.path, "' cannot have ", file.size, " bytes");
}

} // namespace nd
