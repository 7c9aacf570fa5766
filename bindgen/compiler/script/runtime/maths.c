#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#endif
#include "maths.h"

#include "digits.h"

double py_domain_error(py_context *cx) { return py_raise(cx, &py_ValueError, "math domain error"), 0; }
double py_range_error(py_context *cx) { return py_raise(cx, &py_OverflowError, "math range error"), 0; }

int64_t py_not_whole(py_context *cx, py_value number) {
    if (number.type != &py_float_type)
        py_raise(cx, &py_TypeError, "must be real number, not %s", number.type->name);
    else if (isnan(number.slot.f))
        py_raise(cx, &py_ValueError, "cannot convert float NaN to integer");
    else if (isinf(number.slot.f))
        py_raise(cx, &py_OverflowError, "cannot convert float infinity to integer");
    else
        py_overflow(cx);
    return 0;
}

static double checked_remainder(py_context *cx, double x, double y, double result) {
    return isnan(result) && !isnan(x) && !isnan(y) ? py_domain_error(cx) : result;
}

double py_math_fmod(py_context *cx, double x, double y) { return checked_remainder(cx, x, y, fmod(x, y)); }

double py_math_remainder(py_context *cx, double x, double y) {
    double result = remainder(x, y);
    return checked_remainder(cx, x, y, result == 0 ? copysign(0, x) : result);
}

static bool is_pole(double x) { return x <= 0 && isfinite(x) && x == floor(x); }

double py_math_gamma(py_context *cx, double x) {
    double product = 1;
    if (is_pole(x)) return py_domain_error(cx);
    if (x != floor(x) || x < 1 || x > 23) return py_math_checked(cx, x, tgamma(x), true);
    while (--x > 1) product *= x; /* Exact. */
    return product;
}

double py_math_lgamma(py_context *cx, double x) {
#ifdef __linux__
    int sign; /* Plain lgamma keeps it in a global. */
    double result = lgamma_r(x, &sign);
#else
    double result = lgamma(x);
#endif
    return is_pole(x) ? py_domain_error(cx) : py_math_checked(cx, x, result, true);
}

double py_math_ldexp(py_context *cx, double x, int64_t exponent) {
    return py_math_checked(cx, x,
                           ldexp(x, exponent > 9999    ? 9999
                                    : exponent < -9999 ? -9999
                                                       : (int)exponent),
                           true);
}

double py_math_mantissa(double x) { return frexp(x, &(int){0}); }
double py_math_fraction(double x) { return modf(x, &(double){0}); }

int64_t py_math_exponent(double x) {
    int exponent = 0;
    if (isfinite(x)) frexp(x, &exponent);
    return exponent;
}

/* `a + b`, and what rounding it loses. */
PY_HOT double sum_of(double a, double b, double *lost) {
    double sum = a + b;
    *lost = fabs(a) < fabs(b) ? a - (sum - b) : b - (sum - a);
    return sum;
}

/* The squares are summed to twice a double's precision, and one Newton step corrects the root. */
static double norm(const py_slot *items, int64_t count) {
    double largest = 0, sum = 0, rest = 0, lost, root, scale;
    bool unknown = false;
    for (int64_t i = 0; i < count; i++) {
        if (fabs(items[i].f) > largest) largest = fabs(items[i].f);
        unknown |= isnan(items[i].f);
    }
    if (isinf(largest) || unknown || largest == 0) return unknown && !isinf(largest) ? NAN : largest;
    scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p700 : 1;
    for (int64_t i = 0; i < count; i++) {
        double x = items[i].f * scale, square = x * x;
        sum = sum_of(sum, square, &lost), rest += lost + fma(x, x, -square);
    }
    root = sqrt(sum + rest);
    return (root + (fma(-root, root, sum) + rest) / (2 * root)) / scale;
}

double py_math_hypot(double x, double y) { return norm((py_slot[]){PY_F(x), PY_F(y)}, 2); }
double py_math_norm(py_ref list) { return norm(PY_SLOTS(list), py_size(list)); }

/* Rounds an exact sum, held in parts of rising size that do not overlap. */
static double rounded_sum(const double *parts, int count) {
    double total = count ? parts[--count] : 0, lost = 0;
    while (count && lost == 0) total = sum_of(total, parts[--count], &lost);
    /* What looked like a tie was not one if the rest leans the same way. */
    if (count && (lost < 0) == (parts[count - 1] < 0) && (total + 2 * lost) - total == 2 * lost)
        total += 2 * lost;
    return total;
}

/* Shewchuk's expansion arithmetic. Each part has a bit of its own among the 2098 that doubles can have. */
double py_math_fsum(py_context *cx, py_ref list) {
    double parts[2100], infinite = 0, unknown = 0;
    int count = 0;
    for (int64_t i = 0; i < py_size(list); i++) {
        double x = PY_SLOTS(list)[i].f, lost;
        int kept = 0;
        if (!isfinite(x)) {
            *(isinf(x) ? &infinite : &unknown) += x, count = 0;
            continue;
        }
        for (int j = 0; j < count; j++) {
            x = sum_of(x, parts[j], &lost);
            if (lost != 0) parts[kept++] = lost;
        }
        if (!isfinite(x)) return py_raise(cx, &py_OverflowError, "intermediate overflow in fsum"), 0;
        if (x != 0) parts[kept++] = x;
        count = kept;
    }
    if (isnan(infinite)) return py_raise(cx, &py_ValueError, "-inf + inf in fsum"), 0;
    return infinite + unknown != 0 ? infinite + unknown : rounded_sum(parts, count);
}

int64_t py_math_gcd(py_context *cx, int64_t a, int64_t b) {
    uint64_t x = py_magnitude(a), y = py_magnitude(b);
    while (y) {
        uint64_t rest = x % y;
        x = y, y = rest;
    }
    return x > INT64_MAX ? (py_overflow(cx), 0) : (int64_t)x;
}

int64_t py_math_isqrt(py_context *cx, int64_t n) {
    uint64_t root;
    if (n < 0) return py_raise(cx, &py_ValueError, "isqrt() argument must be nonnegative"), 0;
    root = (uint64_t)sqrt((double)n) + 1;
    while (root * root > (uint64_t)n) root--;
    return (int64_t)root;
}
