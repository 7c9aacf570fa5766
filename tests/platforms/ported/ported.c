#include "ported.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

struct ported_box {
    long value;
};

int ported_version(void) { return PORTED_VERSION; }
long ported_negate(long value) { return -value; }
unsigned long ported_ones(void) { return PORTED_ALL_ONES; }
char ported_next_char(char value) { return (char)(value + 1); }
wchar_t ported_next_letter(wchar_t letter) { return letter + 1; }

long ported_sum(const long *values, size_t count) {
    long sum = 0;
    while (count--) sum += values[count];
    return sum;
}

void ported_double_each(long *values, size_t count) {
    while (count--) values[count] *= 2;
}

void ported_divide(long value, long by, long *quotient, long *remainder) {
    *quotient = value / by;
    *remainder = value % by;
}

ported_entry ported_entry_next(ported_entry entry) {
    entry.mark++, entry.count++, entry.letter++, entry.mask++, entry.history[1]++, entry.weight++;
    return entry;
}

ported_bits ported_bits_next(ported_bits bits) {
    bits.low++, bits.middle++, bits.high++;
    return bits;
}

ported_point ported_point_swap(ported_point point) { return (ported_point){point.y, point.x}; }
long double ported_halve(long double value) { return value / 2; }

double ported_add_all(int count, ...) {
    va_list rest;
    va_start(rest, count);
    double sum = 0;
    while (count--) {
        sum += va_arg(rest, int);
        sum += va_arg(rest, double);
    }
    va_end(rest);
    return sum;
}

int ported_many(char a, char b, char c, char d, char e, char f, char g, char h, char i, short j, int k) {
    return a + b + c + d + e + f + g + h + 100 * i + 1000 * j + 10000 * k;
}

long ported_apply(long (*function)(long, void *), void *data, long value) { return function(value, data) - 1; }
const char *ported_kind_name(ported_kind kind) { return kind == PORTED_PIPE ? "pipe" : "other"; }
int ported_take(int busy) { return busy ? PORTED_BUSY : 0; }

int ported_fail(void) {
    errno = EDOM;
    return -1;
}

char *ported_copy(const char *text) { return strcpy(malloc(strlen(text) + 1), text); }
ported_file ported_standard_error(void) { return (ported_file)2; }

ported_box *ported_box_new(long value) {
    ported_box *box = malloc(sizeof *box);
    box->value = value;
    return box;
}

long ported_box_value(const ported_box *box) { return box->value; }
void ported_box_free(ported_box *box) { free(box); }

#ifdef _WIN32
int ported_wide_length(const wchar_t *text) { return (int)wcslen(text); }
unsigned long ported_window_code(ported_window window) { return window.code + window.corner.y; }
#else
int ported_umask = 022;
int ported_fork_limit(void) { return PORTED_FORKS; }
#endif
