#include "exchange/words.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace nd {
namespace {

using Words = std::vector<std::string>;
constexpr size_t PRECISION = 8;

struct Digits {
    std::string whole, fraction, exponent;
};

// With this many places, or else the fewest that identify the number.
template <class T> Digits digits_of(T value, bool scientific, MaybeInt places = {}) {
    char room[64];
    auto form = scientific ? std::chars_format::scientific : std::chars_format::fixed;
    char *end = places ? std::to_chars(room, std::end(room), value, form, *places).ptr
                       : std::to_chars(room, std::end(room), value, form).ptr;
    char *e = std::find(room, end, 'e'), *point = std::find(room, e, '.');
    return {{room, point}, {std::min(point + 1, e), e}, {e, end}};
}

template <class T> Digits rounded(T value, bool scientific) {
    Digits digits = digits_of(value, scientific);
    if (digits.fraction.size() > PRECISION) digits = digits_of(value, scientific, PRECISION);
    digits.fraction.erase(digits.fraction.find_last_not_of('0') + 1);
    return digits;
}

std::string spaces(size_t width, size_t used) { return std::string(width - std::min(width, used), ' '); }

std::string not_finite(double value, bool plus) {
    return std::string(value < 0 ? "-" : plus ? "+" : "") + (std::isnan(value) ? "nan" : "inf");
}

template <class T> bool needs_exponents(const std::vector<T> &values) {
    T least = INFINITY, most = 0;
    for (T value : values)
        if (std::isfinite(value) && value != 0) {
            least = std::min(least, std::abs(value));
            most = std::max(most, std::abs(value));
        }
    return most >= T(sizeof(T) == 4 ? 1e6 : 1e8) || least < T(1e-4) || most / least > 1000;
}

// With `plus`, every number has a sign.
template <class T> Words float_words(const std::vector<T> &values, bool plus) {
    const bool scientific = needs_exponents(values);
    auto sign = [&](T value) { return plus && !std::signbit(value) ? "+" : ""; };
    size_t left = 0, places = 0, exponent = 0, width = 0;
    for (T value : values) {
        if (!std::isfinite(value)) {
            width = std::max(width, not_finite(value, plus).size());
            continue;
        }
        Digits digits = rounded(value, scientific);
        left = std::max(left, (sign(value) + digits.whole).size());
        places = std::max(places, digits.fraction.size());
        exponent = std::max(exponent, digits.exponent.size());
    }
    width = std::max(width, left + 1 + places + exponent);
    Words words;
    for (T value : values) {
        std::string word = not_finite(value, plus);
        if (std::isfinite(value)) {
            Digits digits = rounded(value, scientific);
            if (scientific && digits.fraction.size() < places) digits = digits_of(value, true, places);
            if (scientific) digits.exponent.insert(2, exponent - digits.exponent.size(), '0');
            word = sign(value) + digits.whole + "." + digits.fraction +
                   spaces(places, digits.fraction.size()) + digits.exponent;
        }
        words.push_back(spaces(width, word.size()) + word);
    }
    return words;
}

template <class T> Words inexact_words(const Array &x) {
    const int64_t parts = x.item_size() / sizeof(T);
    auto words_of = [&](int64_t part) {
        std::vector<T> values(x.size());
        for (int64_t i = 0; i < x.size(); ++i) values[i] = x.data<T>()[i * parts + part];
        return float_words(values, part == 1);
    };
    Words words = words_of(0), imaginary = parts == 2 ? words_of(1) : Words();
    for (size_t i = 0; i < imaginary.size(); ++i)
        words[i] += imaginary[i].insert(imaginary[i].find_last_not_of(' ') + 1, "j");
    return words;
}

// `point` is what follows a whole number.
template <class T> std::string lone_float(T value, bool plus, const char *point) {
    if (!std::isfinite(value)) return not_finite(value, plus);
    const double size = std::abs(value);
    const bool scientific = size != 0 && (size < 1e-4 || size >= (sizeof(T) == 4 ? 1e6 : 1e16));
    Digits digits = digits_of(value, scientific);
    std::string fraction = !digits.fraction.empty() ? "." + digits.fraction : scientific ? "" : point;
    return (plus && !std::signbit(value) ? "+" : "") + digits.whole + fraction + digits.exponent;
}

template <class T> std::string lone_inexact(const Array &x) {
    const T *parts = x.data<T>();
    if (is(x.dtype(), FLOATING)) return lone_float(parts[0], false, ".0");
    if (parts[0] == 0 && !std::signbit(parts[0])) return lone_float(parts[1], false, "") + "j";
    return "(" + lone_float(parts[0], false, "") + lone_float(parts[1], true, "") + "j)";
}

std::string exact_word(const Array &x, int64_t i) {
    if (x.dtype() == ND_DTYPE_BOOL) return x.data<Bool>()[i] ? "True" : "False";
    return dispatch<INTEGRAL>(x.dtype(),
                              [&](auto zero) { return std::to_string(x.data<decltype(zero)>()[i]); });
}

bool is_single(const Array &x) { return real_of(x.dtype()) == ND_DTYPE_FLOAT32; }

} // namespace

Words aligned_words(const Array &x) {
    if (is(x.dtype(), INEXACT)) return is_single(x) ? inexact_words<float>(x) : inexact_words<double>(x);
    Words words;
    size_t width = x.dtype() == ND_DTYPE_BOOL ? 5 : 0;
    for (int64_t i = 0; i < x.size(); ++i)
        width = std::max(width, words.emplace_back(exact_word(x, i)).size());
    for (std::string &word : words) word.insert(0, spaces(width, word.size()));
    return words;
}

std::string lone_word(const Array &x) {
    if (!is(x.dtype(), INEXACT)) return exact_word(x, 0);
    return is_single(x) ? lone_inexact<float>(x) : lone_inexact<double>(x);
}

} // namespace nd
