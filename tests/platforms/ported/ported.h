/* Everything that differs between platforms. */
#ifndef PORTED_H
#define PORTED_H

#include <stddef.h>
#include <stdint.h>

#define PORTED_VERSION 20300
#define PORTED_LONG_BITS ((int)(8 * sizeof(long)))
#define PORTED_ALL_ONES (~0UL)

#ifdef _WIN32
#define PORTED_SEPARATOR "\\"
#define PORTED_BUSY 170
#define PORTED_BINARY 0x8000
typedef void *ported_file;
#else
#define PORTED_SEPARATOR "/"
#define PORTED_BUSY 16
typedef int ported_file;
#endif

typedef enum {
    PORTED_PLAIN,
#ifdef _WIN32
    PORTED_CONSOLE,
#endif
    PORTED_PIPE
} ported_kind;

/** Every member after the first moves with the size of `long` or `wchar_t`. */
typedef struct {
    char mark;
    long count;
    wchar_t letter;
    unsigned long mask;
#ifdef __APPLE__
    int finder_flags;
#endif
    long history[2];
    double weight;
} ported_entry;

/** Windows starts a new unit wherever the type's size changes. */
typedef struct {
    unsigned char low : 3;
    int middle : 9;
    unsigned short high : 5;
} ported_bits;

typedef struct {
    long x, y;
} ported_point;

typedef struct {
    char first;
    long double value;
} ported_precise;

typedef struct ported_box ported_box;

int ported_version(void);
long ported_negate(long value);
unsigned long ported_ones(void);
char ported_next_char(char value);
wchar_t ported_next_letter(wchar_t letter);
long ported_sum(const long *values, size_t count);
void ported_double_each(long *values, size_t count);
void ported_divide(long value, long by, long *quotient, long *remainder);
ported_entry ported_entry_next(ported_entry entry);
ported_bits ported_bits_next(ported_bits bits);
ported_point ported_point_swap(ported_point point);
long double ported_halve(long double value);
double ported_add_all(int count, ...);
int ported_many(char a, char b, char c, char d, char e, char f, char g, char h, char i, short j, int k);
long ported_apply(long (*function)(long value, void *data), void *data, long value);
const char *ported_kind_name(ported_kind kind);
int ported_take(int busy);
int ported_fail(void);
char *ported_copy(const char *text);
ported_file ported_standard_error(void);
ported_box *ported_box_new(long value);
long ported_box_value(const ported_box *box);
void ported_box_free(ported_box *box);

static inline long ported_twice_negated(long value) { return 2 * ported_negate(value); }

#ifdef _WIN32
typedef struct {
    unsigned long code;
    wchar_t drive;
    ported_point corner;
} ported_window;

int ported_wide_length(const wchar_t *text);
unsigned long ported_window_code(ported_window window);
#else
extern int ported_umask;
int ported_fork_limit(void);
static inline int ported_page(void) { return 4096; }
#endif

#endif
