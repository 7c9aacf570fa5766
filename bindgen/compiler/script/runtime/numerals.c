#include "numerals.h"

#include "builder.h"

/* Rounds all the digits of a number to the first `kept`, half to even. */
static void round_digits(py_decimal *number, int kept) {
    bool up;
    if (kept >= number->count) return;
    up = kept >= 0 && (number->digits[kept] > '5' ||
                       (number->digits[kept] == '5' &&
                        (kept + 1 < number->count || (kept && number->digits[kept - 1] & 1))));
    while (up && kept && number->digits[kept - 1] == '9') kept--;
    number->count = kept < 0 ? 0 : kept;
    if (up && kept)
        number->digits[kept - 1]++;
    else if (up)
        number->digits[0] = '1', number->count = 1, number->point++;
}

double py_round_float(py_context *cx, double value, int64_t places) {
    py_decimal number;
    double result;
    if (!isfinite(value) || places > PY_MOST_PLACES) return value;
    if (places < -PY_MOST_PLACES) return 0 * value;
    if (places >= 0 && places <= 15) {
        /* The product is rounded, but that can only mislead when it lands on a half. */
        double scale = 1, scaled, whole;
        for (int64_t i = 0; i < places; i++) scale *= 10;
        scaled = value * scale, whole = rint(scaled);
        if (fabs(scaled) < 0x1p51 && fabs(scaled - whole) < 0.5) return whole / scale;
    }
    py_fixed_digits(value, places < 0 ? PY_MOST_PLACES : places, &number);
    if (places < 0) round_digits(&number, number.point + (int)places);
    result = copysign(py_decimal_value(&number), value);
    return isinf(result) ? (py_raise(cx, &py_OverflowError, "rounded value too large to represent"), 0)
                         : result;
}

int64_t py_round_int(py_context *cx, int64_t value, int64_t places) {
    uint64_t unit = 1, magnitude = py_magnitude(value), units, rest;
    int64_t result;
    if (places < -19) return 0;
    for (; places < 0; places++) unit *= 10;
    units = magnitude / unit, rest = magnitude % unit;
    units += rest > unit - rest || (rest == unit - rest && units & 1);
    if (__builtin_mul_overflow(units * unit, value < 0 ? -1 : 1, &result)) return py_overflow(cx), 0;
    return result;
}

static bool read_order(py_context *cx, py_ref order, bool *big) {
    if ((*big = py_str_is(order, "big")) || py_str_is(order, "little")) return true;
    return py_raise(cx, &py_ValueError, "byteorder must be either 'little' or 'big'"), false;
}

py_ref py_int_to_bytes(py_context *cx, int64_t value, int64_t size, py_ref order, bool is_signed) {
    py_ref bytes;
    bool big;
    if (!read_order(cx, order, &big)) return NULL;
    if (size < 0) return py_raise(cx, &py_ValueError, "length argument must be non-negative");
    if (value < 0 && !is_signed)
        return py_raise(cx, &py_OverflowError, "can't convert negative int to unsigned");
    if (size < 8 && py_bit_length(value < 0 ? ~value : value) + (is_signed && size) > 8 * size)
        return py_raise(cx, &py_OverflowError, "int too big to convert");
    if (!(bytes = py_str_new(cx, &py_bytes_type, size, false))) return NULL;
    for (int64_t i = 0; i < size; i++, value >>= 8)
        PY_NARROW_DATA(bytes)[big ? size - 1 - i : i] = (uint8_t)value;
    return bytes;
}

int64_t py_int_from_bytes(py_context *cx, py_ref bytes, py_ref order, bool is_signed) {
    int64_t size = PY_LENGTH(bytes), value = 0;
    bool big;
    if (!read_order(cx, order, &big)) return 0;
    for (int64_t i = 0; i < size; i++) {
        uint8_t byte = PY_NARROW_DATA(bytes)[big ? i : size - 1 - i];
        if (__builtin_mul_overflow(value, 256, &value)) return py_overflow(cx), 0;
        value += is_signed && !i ? (int8_t)byte : byte;
    }
    return value;
}

py_ref py_float_hex(py_context *cx, double value) {
    py_builder out;
    uint64_t bits;
    int exponent;
    if (!isfinite(value)) return py_repr(cx, py_of_float(value));
    memcpy(&bits, &value, sizeof bits);
    exponent = (int)(bits >> 52 & 0x7FF);
    py_build(cx, &out);
    if (signbit(value)) py_put(&out, '-');
    py_put_ascii(&out, exponent ? "0x1." : "0x0."), py_put_hex(&out, bits << 12 >> 12, value == 0 ? 1 : 13);
    py_put(&out, 'p');
    py_put_integer(&out, exponent ? exponent - 1023 : value == 0 ? 0 : -1022, &(py_style){.sign = '+'});
    return py_built(&out);
}
