// The only file that includes nlohmann/json, which is slow to compile.
#ifndef __clang__
// GCC 12 takes a moved variant for uninitialized.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include "exchange/json.h"

#include <algorithm>
#include <cmath>
#define JSON_NO_IO
#include <nlohmann/json.hpp>

namespace nd {

// Builds a value from the parser's events.
class JsonBuilder {
public:
    bool null() { return add(Json()); }
    bool boolean(bool value) { return add(value); }
    bool number_integer(int64_t value) { return add(value); }
    bool number_unsigned(uint64_t value) {
        return value > INT64_MAX ? add(double(value)) : add(int64_t(value));
    }
    bool number_float(double value, const std::string &) { return add(value); }
    bool string(std::string &value) { return add(std::move(value)); }
    bool binary(nlohmann::json::binary_t &) { return false; }
    bool start_array(size_t) { return open(Json::Items()); }
    bool end_array() { return close(); }
    bool start_object(size_t) { return open(Json::Members()); }
    bool key(std::string &name) {
        std::get<Json::Members>(open_.back().value_).emplace_back(std::move(name), Json());
        return true;
    }
    bool end_object() {
        std::vector<std::string_view> keys;
        for (const auto &member : open_.back().members()) keys.push_back(member.first);
        std::sort(keys.begin(), keys.end());
        if (auto twice = std::adjacent_find(keys.begin(), keys.end()); twice != keys.end())
            fail(ND_ERROR_FORMAT, "the key \"", std::string(*twice), "\" is repeated");
        return close();
    }
    bool parse_error(size_t, const std::string &, const nlohmann::json::exception &error) {
        std::string cause = error.what();
        fail(ND_ERROR_FORMAT, "the JSON is damaged:", cause.substr(cause.find(']') + 1, 300));
    }

    Json result;

private:
    bool add(Json value) {
        if (open_.empty())
            result = std::move(value);
        else if (auto *items = std::get_if<Json::Items>(&open_.back().value_))
            items->push_back(std::move(value));
        else
            std::get<Json::Members>(open_.back().value_).back().second = std::move(value);
        return true;
    }
    bool open(Json value) {
        if (open_.size() == Json::MOST_DEPTH)
            fail(ND_ERROR_FORMAT, "the JSON is nested more than ", Json::MOST_DEPTH, " deep");
        open_.push_back(std::move(value));
        return true;
    }
    bool close() {
        Json done = std::move(open_.back());
        open_.pop_back();
        return add(std::move(done));
    }

    Json::Items open_;
};

namespace {

std::string quote(const std::string &text) {
    try {
        return nlohmann::json(text).dump();
    } catch (const nlohmann::json::type_error &) {
        fail(ND_ERROR_VALUE, "the text \"", text, "\" is not UTF-8");
    }
}

void write(const Json &value, std::string &to) {
    if (value.is_list()) {
        to += '[';
        for (const Json &item : value.items()) {
            if (&item != value.items().data()) to += ',';
            write(item, to);
        }
        to += ']';
    } else if (value.is_object()) {
        to += '{';
        for (const auto &member : value.members()) {
            if (&member != value.members().data()) to += ',';
            to += quote(member.first) + ':';
            write(member.second, to);
        }
        to += '}';
    } else if (value.is_real()) {
        if (!std::isfinite(value.real())) fail(ND_ERROR_VALUE, "JSON cannot hold the number ", value.real());
        to += nlohmann::json(value.real()).dump();
    } else if (value.is_text()) {
        to += quote(value.text());
    } else if (value.is_integer()) {
        to += std::to_string(value.integer());
    } else {
        to += value.is_null() ? "null" : value.flag() ? "true" : "false";
    }
}

} // namespace

Json::Json() = default;
Json::Json(bool value) : value_(value) {}
Json::Json(int value) : value_(int64_t(value)) {}
Json::Json(int64_t value) : value_(value) {}
Json::Json(double value) : value_(value) {}
Json::Json(const char *value) : value_(std::string(value)) {}
Json::Json(std::string value) : value_(std::move(value)) {}
Json::Json(const Dims &value) : value_(Items(value.begin(), value.end())) {}
Json::Json(Items value) : value_(std::move(value)) {}
Json::Json(Members value) : value_(std::move(value)) {}
Json::Json(const Json &) = default;
Json::Json(Json &&) noexcept = default;
Json::~Json() = default;

Json &Json::operator=(Json other) noexcept {
    value_ = std::move(other.value_);
    return *this;
}

Json Json::parse(std::string_view text) {
    // The parser would take it for the end.
    if (size_t zero = text.find('\0'); zero != text.npos)
        fail(ND_ERROR_FORMAT, "the JSON is damaged: byte ", zero, " of it is zero");
    JsonBuilder builder;
    nlohmann::json::sax_parse(text, &builder);
    return std::move(builder.result);
}

std::string Json::dump() const {
    std::string text;
    write(*this, text);
    return text;
}

template <class T> const T &Json::as(const char *wanted) const {
    if (const T *found = std::get_if<T>(&value_)) return *found;
    std::string found = is_list() ? "a list" : is_object() ? "an object" : dump().substr(0, 80);
    fail(ND_ERROR_FORMAT, "there is ", found, " where ", wanted, " should be");
}

bool Json::flag() const { return as<bool>("true or false"); }
int64_t Json::integer() const { return as<int64_t>("an integer"); }
double Json::real() const { return is_integer() ? integer() : as<double>("a number"); }
const std::string &Json::text() const { return as<std::string>("a string"); }
const Json::Items &Json::items() const { return as<Items>("a list"); }
const Json::Members &Json::members() const { return as<Members>("an object"); }

Dims Json::dims() const {
    Dims values;
    for (const Json &item : items()) values.push_back(item.integer());
    return values;
}

const Json *Json::find(std::string_view key) const {
    for (const auto &member : members())
        if (member.first == key) return &member.second;
    return nullptr;
}

const Json &Json::at(std::string_view key) const {
    if (const Json *found = find(key)) return *found;
    fail(ND_ERROR_FORMAT, "the key \"", std::string(key), "\" is missing");
}

} // namespace nd
