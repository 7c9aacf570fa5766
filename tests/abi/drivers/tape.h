/* C's side of the tape, and `make_T` and `check_T` for each kind of scalar. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t tape[1 << 20];
static int current, position, checked;

__attribute__((constructor)) static void load_tape(void) {
    FILE *file = fopen("tape", "rb");
    if (!file || !fread(tape, 8, sizeof tape / 8, file) || !feof(file)) abort();
    fclose(file);
}

/* Says where we are, in case the call crashes. */
void abi_start(int signature, int start) {
    current = signature;
    position = start;
    dprintf(1, "at %d\n", signature);
}

int abi_checked(void) { return checked; }

static uint64_t next(void) { return tape[position++]; }

static void expect(uint64_t word) {
    checked++;
    if (word != next()) dprintf(1, "mismatch %d in C at word %d\n", current, position - 1);
}

static double next_real(void) {
    double value;
    memcpy(&value, &tape[position++], 8);
    return value;
}

static void expect_real(double value) {
    uint64_t word;
    memcpy(&word, &value, 8);
    expect(word);
}

#define WHOLE(name, T) \
    static T make_##name(void) { return (T)next(); } \
    static void check_##name(T v) { expect((uint64_t)v); }
#define REAL(name, T) \
    static T make_##name(void) { return (T)next_real(); } \
    static void check_##name(T v) { expect_real((double)v); }
#define INT128(name, T) \
    static T make_##name(void) { unsigned __int128 low = next(); return (T)(low | (unsigned __int128)next() << 64); } \
    static void check_##name(T v) { expect((uint64_t)v); expect((uint64_t)(v >> 64)); }
#define COMPLEX(name, T) \
    static T make_##name(void) { T v; __real__ v = next_real(); __imag__ v = next_real(); return v; } \
    static void check_##name(T v) { expect_real(__real__ v); expect_real(__imag__ v); }
