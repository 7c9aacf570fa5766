#include <math.h>
#include <stdlib.h>

#include "builder.h"
#include "digits.h"

static bool among(uint32_t code, const char *choices) {
    return code && code < 128 && strchr(choices, (int)code);
}

/* How much of the padding goes before the text. */
static int64_t leading(const py_style *style, int64_t padding, uint32_t usual) {
    uint32_t align = style->align ? style->align : usual;
    return align == '<' ? 0 : align == '^' ? padding / 2 : padding;
}

void py_put_padded(py_builder *out, py_ref text, const py_style *style) {
    int64_t size =
        style->precision >= 0 && style->precision < PY_LENGTH(text) ? style->precision : PY_LENGTH(text);
    int64_t padding = style->width > size ? style->width - size : 0, before = leading(style, padding, '<');
    py_put_many(out, style->fill, before);
    py_put_part(out, text, 0, size);
    py_put_many(out, style->fill, padding - before);
}

/* A number that is yet to be padded. The first `whole` characters of its text are digits to be grouped. */
typedef struct number {
    bool negative;
    const char *prefix, *text;
    int64_t size, whole, zeros;
} number;

static void put_number(py_builder *out, number self, const py_style *style) {
    uint32_t sign = self.negative ? '-' : style->sign == '-' ? 0 : style->sign;
    int64_t group = !style->grouping || !self.whole ? 0 : among(style->type, "boxX") ? 4 : 3;
    int64_t others = !!sign + (int64_t)strlen(self.prefix) + self.size - self.whole;
    int64_t digits = self.whole + self.zeros, padding, before;
    if (style->width > PY_LONGEST) {
        py_builder_grow(out, style->width, false);
        return;
    }
    if (group && style->fill == '0' && style->align == '=') {
        /* Zeros that pad it are grouped too. */
        int64_t wanted = style->width - others, needed = wanted - (wanted - 1) / (group + 1);
        if (needed > digits) digits = needed;
    }
    padding = style->width - others - digits - (group ? (digits - 1) / group : 0);
    if (padding < 0) padding = 0;
    before = leading(style, padding, '>');
    if (style->align != '=') py_put_many(out, style->fill, before);
    if (sign) py_put(out, sign);
    py_put_ascii(out, self.prefix);
    if (style->align == '=') py_put_many(out, style->fill, before);
    if (group && py_builder_reserve(out, digits, false)) {
        for (int64_t left = digits; left; left--) {
            if (left < digits && left % group == 0) py_put(out, style->grouping);
            py_put(out, left > self.whole ? '0' : (uint32_t)self.text[self.whole - left]);
        }
        py_put_bytes(out, self.text + self.whole, self.size - self.whole);
    } else {
        py_put_many(out, '0', self.zeros), py_put_bytes(out, self.text, self.size);
    }
    py_put_many(out, style->fill, padding - before);
}

void py_put_integer(py_builder *out, int64_t value, const py_style *style) {
    uint32_t type = style->type;
    unsigned base = type == 'b' ? 2 : type == 'o' ? 8 : among(type, "xX") ? 16 : 10;
    char buffer[64], *end = buffer + sizeof buffer, prefix[] = {'0', (char)type, 0};
    char *start = py_integer_digits(end, py_magnitude(value), base, type == 'X');
    int64_t size = end - start, zeros = style->precision > size ? style->precision - size : 0;
    put_number(out,
               (number){value < 0, style->alternate && base != 10 ? prefix : "", start, size, size, zeros},
               style);
}

/* The digits from one position to another, where those that it lacks are zeros. */
static void put_digits(py_builder *out, const py_decimal *decimal, int64_t at, int64_t stop) {
    for (; at < stop && at < decimal->count; at++) py_put(out, at < 0 ? '0' : (uint32_t)decimal->digits[at]);
    py_put_many(out, '0', stop - at);
}

/* Writes the magnitude, and gives the number of digits before the point. */
static int64_t put_finite(py_builder *out, double value, const py_style *style, bool *zero) {
    int64_t precision = style->precision < 0 ? 6 : style->precision, places, point;
    bool scientific = among(style->type, "eE");
    py_decimal decimal;
    if (scientific) {
        py_significant_digits(value, precision + 1, &decimal), places = precision;
    } else if (among(style->type, "fF%")) {
        py_fixed_digits(value, precision, &decimal), places = precision;
    } else {
        bool shortest = !style->type && style->precision < 0;
        if (!precision) precision = 1;
        if (shortest)
            py_shortest_digits(value, &decimal);
        else
            py_significant_digits(value, precision, &decimal);
        scientific = decimal.point < -3 || decimal.point > (shortest ? 16 : precision - !style->type);
        places =
            (style->alternate && !shortest ? precision : decimal.count) - (scientific ? 1 : decimal.point);
        if (places < 1) places = !scientific && !style->type;
    }
    point = scientific ? 1 : decimal.point;
    put_digits(out, &decimal, point > 0 ? 0 : point - 1, point);
    if (places || style->alternate) py_put(out, '.');
    put_digits(out, &decimal, point, point + places);
    if (scientific) {
        py_put(out, among(style->type, "EG") ? 'E' : 'e');
        py_put_integer(out, decimal.point - 1, &(py_style){.sign = '+', .precision = 2});
    }
    *zero = !decimal.count;
    return point > 0 ? point : 1;
}

void py_put_float(py_builder *out, double value, const py_style *style) {
    bool upper = among(style->type, "EFG"), zero = false, negative;
    int64_t whole = 0;
    py_builder text;
    py_build(out->cx, &text);
    if (style->type == '%') value *= 100;
    if (isfinite(value))
        whole = put_finite(&text, value, style, &zero);
    else
        py_put_ascii(&text, isnan(value) ? (upper ? "NAN" : "nan") : (upper ? "INF" : "inf"));
    if (style->type == '%') py_put(&text, '%');
    negative = signbit(value) && !isnan(value) && !(zero && style->unsigned_zero);
    out->failed |= text.failed;
    if (!text.failed) put_number(out, (number){negative, "", text.data, text.size, whole, 0}, style);
    py_abandon(&text);
}

static bool refuse(py_context *cx, const char *message) {
    return py_raise(cx, &py_ValueError, "%s", message), false;
}

/* Writes a type code into a message, escaped unless it is visible ASCII. */
static bool refuse_code(py_context *cx, const char *before, uint32_t code, const char *after,
                        const char *name) {
    py_builder out;
    py_build(cx, &out);
    py_put_ascii(&out, before), py_put(&out, '\'');
    if (code > 32 && code < 128)
        py_put(&out, code);
    else
        py_put_ascii(&out, "\\x"), py_put_hex(&out, code, 1);
    py_put(&out, '\''), py_put_ascii(&out, after);
    if (name) py_put(&out, '\''), py_put_ascii(&out, name), py_put(&out, '\'');
    return py_raise_text(cx, &py_ValueError, py_built(&out)), false;
}

static uint32_t peek(py_ref text, int64_t at) { return at < PY_LENGTH(text) ? py_char(text, at) : 0; }

static uint32_t take(py_ref text, int64_t *at, const char *choices) {
    return among(peek(text, *at), choices) ? py_char(text, (*at)++) : 0;
}

static bool read_count(py_context *cx, py_ref text, int64_t *at, int64_t *count) {
    for (uint32_t digit; (digit = peek(text, *at) - '0') < 10; ++*at) {
        if (*count > (INT64_MAX - digit) / 10) return refuse(cx, "Too many decimal digits in format string");
        *count = (*count < 0 ? 0 : *count * 10) + digit;
    }
    return true;
}

static bool read_style(py_context *cx, py_ref text, const py_type *of, py_style *style) {
    bool filled = among(peek(text, 1), "<>=^");
    int64_t at = filled;
    uint32_t second;
    *style = PY_PLAIN_STYLE;
    if (filled) style->fill = py_char(text, 0);
    style->align = take(text, &at, "<>=^"), style->sign = take(text, &at, "+- ");
    style->unsigned_zero = take(text, &at, "z"), style->alternate = take(text, &at, "#");
    if (!filled && take(text, &at, "0")) {
        style->fill = '0';
        if (!style->align && of->kind != PY_STR) style->align = '=';
    }
    if (!read_count(cx, text, &at, &style->width)) return false;
    style->grouping = take(text, &at, ",_"), second = peek(text, at);
    if (among(second, ",_") && second != style->grouping)
        return refuse(cx, "Cannot specify both ',' and '_'.");
    if (take(text, &at, ".")) {
        if (!read_count(cx, text, &at, &style->precision)) return false;
        if (style->precision < 0) return refuse(cx, "Format specifier missing precision");
    }
    if (PY_LENGTH(text) - at > 1) {
        py_builder out;
        py_build(cx, &out);
        py_put_ascii(&out, "Invalid format specifier '"), py_put_text(&out, text);
        py_put_ascii(&out, "' for object of type '"), py_put_ascii(&out, of->name), py_put(&out, '\'');
        return py_raise_text(cx, &py_ValueError, py_built(&out)), false;
    }
    style->type = at < PY_LENGTH(text)   ? py_char(text, at)
                  : of->kind == PY_STR   ? 's'
                  : of->kind == PY_FLOAT ? 0
                                         : 'd';
    if (style->grouping && style->type &&
        !among(style->type, style->grouping == '_' ? "deEfFgG%boxX" : "deEfFgG%"))
        return refuse_code(cx,
                           style->grouping == '_' ? "Cannot specify '_' with " : "Cannot specify ',' with ",
                           style->type, ".", NULL);
    if (of->kind == PY_STR     ? style->type == 's'
        : of->kind == PY_FLOAT ? !style->type || among(style->type, "eEfFgGn%")
                               : among(style->type, "bcdnoxXeEfFgG%"))
        return true;
    return refuse_code(cx, "Unknown format code ", style->type, " for object of type ", of->name);
}

static bool format_str(py_builder *out, py_ref text, const py_style *style) {
    const char *fault = style->sign == ' '     ? "Space"
                        : style->sign          ? "Sign"
                        : style->unsigned_zero ? "Negative zero coercion (z)"
                        : style->alternate     ? "Alternate form (#)"
                        : style->align == '='  ? "'=' alignment"
                                               : NULL;
    if (fault)
        return py_raise(out->cx, &py_ValueError, "%s not allowed in string format specifier", fault), false;
    return py_put_padded(out, text, style), true;
}

static bool format_float(py_builder *out, double value, const py_style *style) {
    if (style->precision > INT32_MAX) return refuse(out->cx, "precision too big");
    return py_put_float(out, value, style), true;
}

static bool format_int(py_builder *out, int64_t value, py_style *style) {
    py_context *cx = out->cx;
    py_ref character;
    if (among(style->type, "eEfFgG%")) return format_float(out, (double)value, style);
    if (style->precision >= 0) return refuse(cx, "Precision not allowed in integer format specifier");
    if (style->unsigned_zero)
        return refuse(cx, "Negative zero coercion (z) not allowed in integer format specifier");
    if (style->type != 'c') return py_put_integer(out, value, style), true;
    if (style->sign) return refuse(cx, "Sign not allowed with integer format specifier 'c'");
    if (style->alternate)
        return refuse(cx, "Alternate form (#) not allowed with integer format specifier 'c'");
    if (value < 0 || value > PY_LAST_CODE)
        return py_raise(cx, &py_OverflowError, "%%c arg not in range(0x110000)"), false;
    if (!(character = py_str_of_char(cx, (uint32_t)value))) return false;
    if (!style->align) style->align = '>';
    py_put_padded(out, character, style);
    return py_release(cx, character), true;
}

py_ref py_format(py_context *cx, py_value value, py_ref specification) {
    py_kind kind = value.type->kind;
    py_builder out;
    py_style style;
    bool done;
    if (!specification || !PY_LENGTH(specification)) return py_to_str(cx, value);
    if (value.type->flags & PY_SHOWN_AS_VALUE) return py_format(cx, py_underlying(value), specification);
    if (value.type->flags & PY_ENUM) {
        py_ref name = py_to_str(cx, value),
               text = name ? py_format(cx, py_of_object(name), specification) : NULL;
        return py_release(cx, name), text;
    }
    if (py_is_ref(value.type) && kind != PY_STR)
        return py_raise(cx, &py_TypeError, "unsupported format string passed to %s.__format__",
                        value.type->name);
    if (!read_style(cx, specification, value.type, &style)) return NULL;
    py_build(cx, &out);
    done = kind == PY_STR     ? format_str(&out, value.slot.o, &style)
           : kind == PY_FLOAT ? format_float(&out, value.slot.f, &style)
                              : format_int(&out, value.slot.i, &style);
    return done ? py_built(&out) : py_abandon(&out);
}
