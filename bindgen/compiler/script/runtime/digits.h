/* Numbers as digits and back, whatever the C locale is. */
#ifndef PY_DIGITS_H
#define PY_DIGITS_H

#include "object.h"

/* No double has a digit other than zero beyond this many decimal places, or significant ones. */
enum { PY_MOST_PLACES = 1100 };

/* The number 0.DIGITS times ten to the power `point`. No digit at either end is a zero, and zero itself has
 * no digits and a point of one. */
typedef struct py_decimal {
    int count, point;
    char digits[PY_MOST_PLACES + 350];
} py_decimal;

/* These take the magnitude of a finite number. The first gives the fewest digits that identify it. The others
 * round half to even, at a number of significant digits or of decimal places. */
void py_shortest_digits(double value, py_decimal *result);
void py_significant_digits(double value, int64_t count, py_decimal *result);
void py_fixed_digits(double value, int64_t places, py_decimal *result);
/* The nearest double, of at most PY_MOST_PLACES + 300 digits. It may have zeros at either end. */
double py_decimal_value(py_decimal *number);

/* Writes a magnitude so that it ends at `end`, and gives its start. The base is 2, 8, 10 or 16. */
char *py_integer_digits(char *end, uint64_t value, unsigned base, bool upper);

/* Of an ASCII digit or letter, or else 36. */
PY_HOT uint32_t py_digit_value(uint32_t code) {
    return code - '0' < 10 ? code - '0' : (code | 32) - 'a' < 26 ? (code | 32) - 'a' + 10 : 36;
}

PY_HOT uint64_t py_magnitude(int64_t value) { return value < 0 ? -(uint64_t)value : (uint64_t)value; }

#endif
