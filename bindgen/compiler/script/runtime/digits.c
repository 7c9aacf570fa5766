#include "digits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "powers_table.h"

char *py_integer_digits(char *end, uint64_t value, unsigned base, bool upper) {
    const char *alphabet = upper ? "0123456789ABCDEF" : "0123456789abcdef";
    if (base == 10) {
        do *--end = (char)('0' + value % 10);
        while (value /= 10);
    } else {
        do *--end = alphabet[value & (base - 1)];
        while (value >>= __builtin_ctz(base));
    }
    return end;
}

static void trim(py_decimal *number) {
    while (number->count && number->digits[number->count - 1] == '0') number->count--;
    if (!number->count) number->point = 1;
}

/* The top of a product with a power of ten, made odd if anything was dropped. */
static uint64_t scaled(const uint64_t power[2], uint64_t factor) {
    unsigned __int128 low = (unsigned __int128)power[1] * factor;
    unsigned __int128 high = (unsigned __int128)power[0] * factor + (low >> 64);
    return (uint64_t)(high >> 64) | ((uint64_t)high > 1);
}

/* Giulietti's Schubfach method. It scales the interval that rounds to `whole * 2**twos` so that it holds at
 * least one integer and at most one multiple of ten. All is in quarters. */
static uint64_t shortest(uint64_t whole, int twos, bool lopsided, int *tens) {
    int exponent = (twos * 1262611 - (lopsided ? 524031 : 0)) >> 22; /* log10(2) and log10(4/3), scaled */
    int shift = twos + ((-exponent * 1741647) >> 19) + 1;            /* log2(10), scaled */
    const uint64_t *power = powers_of_ten[-exponent - LEAST_POWER];
    uint64_t low = scaled(power, (4 * whole - 2 + lopsided) << shift) + (whole & 1);
    uint64_t high = scaled(power, (4 * whole + 2) << shift) - (whole & 1);
    uint64_t middle = scaled(power, 4 * whole << shift), below = middle / 4, round = below - below % 10;
    *tens = exponent;
    if (below >= 10 && (low <= 4 * round) != (4 * round + 40 <= high))
        return low <= 4 * round ? round : round + 10;
    if ((low <= 4 * below) != (4 * below + 4 <= high)) return low <= 4 * below ? below : below + 1;
    return below + (middle % 4 + (below & 1) > 2);
}

void py_shortest_digits(double value, py_decimal *result) {
    uint64_t bits, fraction, whole = 0;
    int exponent, tens = 0;
    char buffer[20], *end = buffer + sizeof buffer, *start;
    memcpy(&bits, &value, sizeof bits);
    fraction = bits & ((UINT64_C(1) << 52) - 1), exponent = (int)(bits >> 52 & 0x7FF);
    if (exponent)
        whole = shortest(fraction | UINT64_C(1) << 52, exponent - 1075, !fraction && exponent > 1, &tens);
    else if (fraction)
        whole = shortest(fraction, -1074, false, &tens);
    start = py_integer_digits(end, whole, 10, false);
    result->count = (int)(end - start), result->point = result->count + tens;
    memcpy(result->digits, start, (size_t)result->count);
    trim(result);
}

/* Keeps only the digits that printf wrote, and so drops the locale's decimal point. */
static void read_printed(py_decimal *result) {
    const char *from = result->digits;
    bool whole = true;
    result->count = result->point = 0;
    for (; *from && *from != 'e'; from++) {
        if (*from < '0' || *from > '9')
            whole = false;
        else if (*from == '0' && !result->count)
            result->point -= !whole;
        else
            result->digits[result->count++] = *from, result->point += whole;
    }
    if (*from) result->point += atoi(from + 1);
    trim(result);
}

static int limited(int64_t places) { return places < PY_MOST_PLACES ? (int)places : PY_MOST_PLACES; }

void py_significant_digits(double value, int64_t count, py_decimal *result) {
    snprintf(result->digits, sizeof result->digits, "%.*e", limited(count - 1), fabs(value));
    read_printed(result);
}

void py_fixed_digits(double value, int64_t places, py_decimal *result) {
    snprintf(result->digits, sizeof result->digits, "%.*f", limited(places), fabs(value));
    read_printed(result);
}

double py_decimal_value(py_decimal *number) {
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                   1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    int tens = number->point - number->count;
    if (!number->count) return 0;
    if (number->count <= 15 && abs(tens) <= 22) {
        /* Both operands are exact, so this rounds once. */
        int64_t whole = 0;
        for (int i = 0; i < number->count; i++) whole = whole * 10 + (number->digits[i] - '0');
        return tens < 0 ? (double)whole / exact[-tens] : (double)whole * exact[tens];
    }
    snprintf(number->digits + number->count, 16, "e%d", tens);
    return strtod(number->digits, NULL);
}
