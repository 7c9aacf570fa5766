#include "reading.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "builder.h"
#include "characters.h"
#include "digits.h"

enum { MOST_DIGITS = 4300, HUGE_EXPONENT = 100000 };

typedef struct reader {
    py_ref text;
    int64_t at, stop;
    bool unicode, negative; /* It may have digits and spaces from beyond ASCII. */
} reader;

/* The ASCII that a character stands for, in lower case, or else zero. */
PY_HOT uint32_t ascii_at(const reader *self, int64_t at) {
    uint32_t code = at < self->stop ? py_char(self->text, at) : 0;
    if (code < 128) return code - 'A' < 26 ? code | 32 : code;
    if (!self->unicode) return 0;
    if (py_is_space(code)) return ' ';
    return py_character_of(code)->flags & PY_DECIMAL ? '0' + py_character_of(code)->decimal : 0;
}

PY_HOT bool take(reader *self, uint32_t code) { return ascii_at(self, self->at) == code && ++self->at; }

static bool take_word(reader *self, const char *word) {
    int64_t at = self->at;
    for (; *word; word++)
        if (ascii_at(self, at++) != (uint32_t)*word) return false;
    return self->at = at, true;
}

PY_HOT bool take_sign(reader *self) { return !take(self, '+') && take(self, '-'); }

/* Passes the spaces at both ends, and the sign. */
PY_HOT reader read_from(py_ref text, bool unicode) {
    reader self = {text, 0, PY_LENGTH(text), unicode, false};
    while (py_is_ascii_space(ascii_at(&self, self.at))) self.at++;
    while (self.stop > self.at && py_is_ascii_space(ascii_at(&self, self.stop - 1))) self.stop--;
    self.negative = take_sign(&self);
    return self;
}

/* The next digit, or -1. One underscore may come before it if it is `joined` to something. */
PY_HOT int take_digit(reader *self, uint32_t base, bool joined) {
    int64_t at = self->at + (joined && ascii_at(self, self->at) == '_');
    uint32_t digit = py_digit_value(ascii_at(self, at));
    return digit < base ? (self->at = at + 1, (int)digit) : -1;
}

/* The message shows at most 200 characters of the repr. */
static void not_an_int(py_context *cx, py_ref text, int64_t base) {
    py_builder out;
    int64_t most;
    py_build(cx, &out);
    py_put_ascii(&out, "invalid literal for int() with base "), py_put_repr(&out, py_of_int(base));
    py_put_ascii(&out, ": "), most = out.size + 200, py_put_repr(&out, py_of_object(text));
    if (out.size > most) out.size = most;
    py_raise_text(cx, &py_ValueError, py_built(&out));
}

int64_t py_int_of_text(py_context *cx, py_ref text, int64_t base) {
    reader self = read_from(text, text->type == &py_str_type);
    bool zero = ascii_at(&self, self.at) == '0', prefixed, overflow = false;
    uint32_t letter = zero ? ascii_at(&self, self.at + 1) : 0;
    uint32_t radix = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
    uint64_t value = 0;
    int64_t count = 0;
    if (base && (base < 2 || base > 36))
        return py_raise(cx, &py_ValueError, "int() base must be >= 2 and <= 36, or 0"), 0;
    if ((prefixed = radix && (!base || base == radix)))
        self.at += 2;
    else
        radix = base ? (uint32_t)base : zero ? 1 : 10; /* Only zeros may follow a leading one. */
    for (int digit; (digit = take_digit(&self, radix, count || prefixed)) >= 0; count++) {
        overflow |= __builtin_mul_overflow(value, radix, &value);
        overflow |= __builtin_add_overflow(value, digit, &value);
    }
    if (!count || self.at < self.stop) return not_an_int(cx, text, base), 0;
    if (count > MOST_DIGITS && radix & (radix - 1))
        return py_raise(cx, &py_ValueError, "Exceeds the limit (%d digits) for integer string conversion",
                        MOST_DIGITS),
               0;
    if (overflow || value > (uint64_t)INT64_MAX + self.negative) return py_overflow(cx), 0;
    return (int64_t)(self.negative ? -value : value);
}

static bool read_special(reader self, double *value) {
    if (take_word(&self, "nan"))
        *value = NAN;
    else if (take_word(&self, "infinity") || take_word(&self, "inf"))
        *value = INFINITY;
    else
        return false;
    if (self.negative) *value = -*value;
    return self.at == self.stop;
}

/* Reads digits with or without a point, and then an exponent of ten or two. Digits beyond those that can
 * matter become one that only breaks ties. */
static bool read_float(reader *self, uint32_t base, py_decimal *number) {
    int64_t point = 0, exponent = 0;
    bool any = false, decimal = base == 10;
    int digit;
    number->count = 0;
    for (int fraction = 0; fraction == 0 || (fraction == 1 && take(self, '.')); fraction++) {
        for (bool joined = false; (digit = take_digit(self, base, joined && decimal)) >= 0;
             any = joined = true) {
            point += (digit || number->count) - fraction;
            if (number->count < PY_MOST_PLACES ? digit || number->count
                                               : digit && number->count == PY_MOST_PLACES)
                number->digits[number->count++] = "0123456789abcdef"[digit];
        }
    }
    if (any && take(self, decimal ? 'e' : 'p')) {
        bool negative = take_sign(self);
        for (any = false; (digit = take_digit(self, 10, any && decimal)) >= 0; any = true)
            if (exponent < PY_LONGEST * 16) exponent = exponent * 10 + digit;
        if (negative) exponent = -exponent;
    }
    point = point * (decimal ? 1 : 4) + exponent;
    number->point = point > HUGE_EXPONENT    ? HUGE_EXPONENT
                    : point < -HUGE_EXPONENT ? -HUGE_EXPONENT
                                             : (int)point;
    return any;
}

double py_float_of_text(py_context *cx, py_ref text) {
    reader self = read_from(text, text->type == &py_str_type), start = self;
    py_decimal number;
    double value;
    if (read_float(&self, 10, &number) && self.at == self.stop)
        return value = py_decimal_value(&number), self.negative ? -value : value;
    if (read_special(start, &value)) return value;
    return py_raise_about(cx, &py_ValueError, "could not convert string to float: ", py_of_object(text), ""),
           0;
}

double py_float_fromhex(py_context *cx, py_ref text) {
    reader self = read_from(text, false);
    py_decimal number;
    char spelled[sizeof number.digits];
    double value;
    if (read_special(self, &value)) return value;
    take_word(&self, "0x");
    if (read_float(&self, 16, &number)) {
        snprintf(spelled, sizeof spelled, "0x0%.*sp%d", number.count, number.digits,
                 number.point - 4 * number.count);
        if (isinf(value = strtod(spelled, NULL)))
            return py_raise(cx, &py_OverflowError, "hexadecimal value too large to represent as a float"), 0;
        if (self.at == self.stop) return self.negative ? -value : value;
    }
    return py_raise(cx, &py_ValueError, "invalid hexadecimal floating-point string"), 0;
}
