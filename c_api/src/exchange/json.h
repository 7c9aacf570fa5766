// JSON values, for the files that ndcore reads and writes.
#pragma once

#include <string_view>
#include <variant>
#include <vector>

#include "base/error.h"

namespace nd {

// Written as Json::Members{{"name", "x"}, {"shape", dims}} or Json::Items{1, 2.5}. The getters fail with
// ND_ERROR_FORMAT, and say what they found instead.
class Json {
public:
    using Items = std::vector<Json>;
    // In the order of the text. A key appears once.
    using Members = std::vector<std::pair<std::string, Json>>;
    static constexpr size_t MOST_DEPTH = 64;

    Json();
    Json(bool value);
    Json(int value);
    Json(int64_t value);
    Json(double value);
    Json(const char *value);
    Json(std::string value);
    Json(const Dims &value);
    Json(Items value);
    Json(Members value);
    Json(const Json &other);
    Json(Json &&other) noexcept;
    Json &operator=(Json other) noexcept;
    ~Json();

    // Fails with ND_ERROR_FORMAT, also for a repeated key or nesting beyond MOST_DEPTH.
    static Json parse(std::string_view text);
    // On one line. Fails with ND_ERROR_VALUE for text that is not UTF-8, or a number that is not finite.
    std::string dump() const;

    bool is_null() const { return value_.index() == 0; }
    bool is_flag() const { return std::holds_alternative<bool>(value_); }
    bool is_integer() const { return std::holds_alternative<int64_t>(value_); }
    // Written with a point or an exponent, or too great for int64.
    bool is_real() const { return std::holds_alternative<double>(value_); }
    bool is_text() const { return std::holds_alternative<std::string>(value_); }
    bool is_list() const { return std::holds_alternative<Items>(value_); }
    bool is_object() const { return std::holds_alternative<Members>(value_); }

    bool flag() const;
    int64_t integer() const;
    // An integer will do.
    double real() const;
    const std::string &text() const;
    Dims dims() const;
    const Items &items() const;
    const Members &members() const;
    // These search the members one by one. `find` gives null for a missing key, and `at` fails.
    const Json *find(std::string_view key) const;
    const Json &at(std::string_view key) const;

private:
    friend class JsonBuilder;
    template <class T> const T &as(const char *wanted) const;

    std::variant<std::monostate, bool, int64_t, double, std::string, Items, Members> value_;
};

} // namespace nd
