/* A library with one small function for each thing that a contract can say.
 *
 * It counts what it allocates, and it aborts with a message on a double free, a use after free, a wrong
 * order of destruction, a use from the wrong thread and an argument that the contract should have refused.
 */
#ifndef KIT_H
#define KIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __clang__
#pragma clang diagnostic ignored "-Wnullability-completeness"
#define KIT_NULLABLE _Nullable
#else
#define KIT_NULLABLE
#endif

/* ---- The ledger ---- */

/** Prepares the library. */
void kit_start(void);
/** How many times `kit_start` has run. */
int kit_starts(void);
/** How many allocations are live. */
int64_t kit_live(void);
/** Frees text or an array that the library returned. Null is ignored. */
void kit_free(void *memory);
/** Starts to record which handles are destroyed. */
void kit_record(void);
/** Stops recording, and lists those handles in order, such as `box2,cursor,store`. */
const char *kit_recorded(void);

/* ---- Numbers ---- */

#define KIT_PRIMES 5
/** `value`, kept between `low` and `high`. */
#define KIT_CLAMP(value, low, high) ((value) < (low) ? (low) : (value) > (high) ? (high) : (value))

/** The sum, which wraps. */
int kit_add(int a, int b);
/** The same as `kit_add`. */
__attribute__((deprecated("use kit_add"))) int kit_plus(int a, int b);
/** The sum of all six. */
double kit_mix(int8_t a, int16_t b, int64_t c, float d, double e, bool f);
/** Each bit inverted. */
uint8_t kit_flip8(uint8_t bits);
/** Each bit inverted. */
uint16_t kit_flip16(uint16_t bits);
/** Each bit inverted. */
uint32_t kit_flip32(uint32_t bits);
/** Each bit inverted. */
uint64_t kit_flip64(uint64_t bits);
/** 4 if exactly one of `a` and `b` is not zero, else 0. */
int kit_differ(int a, int b);
/** `value * factor`, negated on request. `reserved` must be 7. */
int kit_scale(int value, int reserved, int factor, bool negate);
/** Divides by a positive `divisor`. */
void kit_divide(int dividend, int divisor, int *quotient, int *remainder);
/** Splits a number at its point, and returns its sign. */
int kit_split(double value, double *whole, double *fraction);
/** Adds what `step` points to. */
void kit_bump(int *value, const int *step);
/** One of the first `KIT_PRIMES` primes. */
int kit_prime(int index);
/** Aborts. */
void kit_risky_abort(void);
/** Returns 1. */
int kit_risky_looking(void);
/** Returns 2. */
int kit_private(void);

#define KIT_CONFIG_SWAP 1
#define KIT_CONFIG_ROUND 2
/** `SWAP, int value, int *old` stores a setting, at first 0. `ROUND, double value` rounds down. */
int kit_config(int operation, ...);

/** Functions that are reached through a table. */
typedef struct kit_table {
    /** Three times `value`. */
    int (*triple)(int value);
    /** The bytes in `text`. */
    size_t (*measure)(const char *text);
} kit_table;

/** The table. `version` must be 1. */
const kit_table *kit_get_table(int version);

/* ---- Enums ---- */

/** A colour. */
typedef enum kit_color { KIT_COLOR_RED, KIT_COLOR_GREEN, KIT_COLOR_BLUE = 5 } kit_color;

#define KIT_MODE_READ 1
#define KIT_MODE_WRITE 2
#define KIT_MODE_RUN 4
#define KIT_MODE_COUNT 3

#define KIT_UNIT_IN_METRES 0
#define KIT_UNIT_IN_INCHES 1

/** The value after `color`, which may have no name. */
kit_color kit_next_color(kit_color color);
/** `red`, `green` or `blue`. The colour must have a name. */
const char *kit_color_name(kit_color color);
/** `mode` with `KIT_MODE_WRITE` inverted. */
unsigned kit_toggle_write(unsigned mode);
/** `m` or `in`. The unit must have a name. */
const char *kit_unit_symbol(int unit);

/* ---- Text ---- */

/** The bytes in `text`. */
size_t kit_length(const char *text);
/** The zero bytes in `text`. */
size_t kit_count_zeros(const char *text, size_t size);
/** The UTF-16 code units in `text`. */
size_t kit_count_units(const uint16_t *text);
/** An e with an acute accent and a G clef, in UTF-16. */
const uint16_t *kit_wide_text(void);
/** `one` for 1, else null. */
const char *kit_spell(int number);
/** `greeting, name`, for `kit_free`. A null name is `nobody`. */
char *kit_greet(const char *greeting, const char *name);
/** `text` with ASCII letters in upper case, for the C library's `free`. */
char *kit_shout(const char *text);
/** The number in decimal, in memory that this thread's next call reuses. */
const char *kit_decimal(int number);
/** The words with `+` between them, for `kit_free`. */
char *kit_join(const char *const *words, size_t count);
/** `north` and `south`, then null. */
const char *const *kit_poles(void);
/** Writes `count` stars as `snprintf` would, and returns `count`. */
size_t kit_stars(uint16_t count, char *buffer, size_t capacity);

/* ---- Arrays ---- */

/** The sum. */
int64_t kit_sum(const int32_t *values, size_t count);
/** The sum of the floats in `size` bytes. */
double kit_sum_floats(const void *data, size_t size);
/** The sum of three. */
int64_t kit_sum_three(const int32_t values[3]);
/** The sum of the values before a zero. */
int64_t kit_sum_to_zero(const int32_t *values);
/** The sum of the bytes, which are only read. */
int64_t kit_sum_bytes(void *data, size_t size);
/** The dot product. */
double kit_dot(const double *left, const double *right, size_t count);
/** The sum of a square matrix's diagonal. */
double kit_trace(const double *cells, uint8_t side);
/** Fills `buffer` with `first`, `first + 1` and so on. */
void kit_fill(uint8_t *buffer, size_t size, uint8_t first);
/** Writes as many of 1, 4, 9 and 16 as fit, and returns how many. */
size_t kit_squares(int32_t *squares, size_t capacity);
/** Stores how many primes there are in `count`, and writes them or returns `KIT_TOO_SMALL`. */
int kit_primes(int32_t *primes, size_t *count);
/** The numbers from `from` down to 1, for `kit_free`. */
void kit_countdown(uint8_t from, int32_t **values, size_t *count);

/* ---- Errors ---- */

#define KIT_OK 0
#define KIT_INVALID 1
#define KIT_BUSY 2
#define KIT_MISSING 3
#define KIT_TOO_SMALL 4
#define KIT_ROW 100
#define KIT_DONE 101

/** An error as an object. */
typedef struct kit_fault kit_fault;

/** `ok`, `invalid`, `busy`, `missing`, `too small` or `unknown`. */
const char *kit_status_text(int code);
/** The code that this thread's last `kit_parse`, `kit_root` or `kit_box_parse` left. */
int kit_last_code(void);
/** The text of this thread's last failure. */
const char *kit_last_error(void);
/** Returns `code`. */
int kit_status_fail(int code);
/** Returns `code`. */
int kit_status_keep(int code);
/** Returns `code`. */
int kit_status_echo(int code);
/** Returns `code`. */
int kit_status_plain(int code);
/** The value of up to nine decimal digits, or -1 and the last error `not a number: TEXT`. */
int kit_parse(const char *text);
/** The whole square root. A negative value leaves `KIT_INVALID` and `negative` as the last error. */
int kit_root(int value);
/** Half of `value`. An odd one stores `KIT_INVALID` in `problem`. */
int kit_halve(int value, int *problem);
/** For an odd value, `KIT_INVALID` and the text `VALUE is odd`, for `kit_free`. */
int kit_check_even(int value, char **why);
/** The size of a file, or -1 with `errno` set. */
int64_t kit_file_size(const char *path);
/** Null for `KIT_OK`, else a fault with the text `fault CODE`. */
kit_fault *kit_attempt(int code);
/** The fault's code. */
int kit_fault_code(const kit_fault *fault);
/** The fault's text. */
const char *kit_fault_text(const kit_fault *fault);
/** Frees a fault. */
void kit_fault_free(kit_fault *fault);

#include "kit_structs.h"

#include "kit_handles.h"

#include "kit_callbacks.h"

#endif
