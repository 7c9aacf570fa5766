/* Prints the oracle's answers. It is apart from the oracle so that no macro of the user's reaches it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long long count;

static unsigned char *memory;
static count next_bit, first_bit, end_bit;
static count hits[128];
static int hit_count;

void bindgen_size(int item, const char *aspect, count value) {
    printf("%d\t%s\t%llu\n", item, aspect, value);
}

static void digits(unsigned __int128 value) {
    if (value > 9) digits(value / 10);
    putchar('0' + (int)(value % 10));
}

void bindgen_integer(int item, const char *aspect, int negative, count high, count low) {
    unsigned __int128 bits = (unsigned __int128)high << 64 | low;
    printf("%d\t%s\t%s", item, aspect, negative ? "-" : "");
    digits(negative ? -bits : bits);
    putchar('\n');
}

void bindgen_real(int item, double value) {
    count bits;
    memcpy(&bits, &value, sizeof bits);
    printf("%d\tvalue\treal:%llu\n", item, bits);
}

/* `size` is that of an array, or 0 for a pointer. Zeros after the first `known` bytes only fill the array. */
void bindgen_text(int item, const void *text, count known, count size) {
    const char *bytes = text;
    count length = size ? size : strlen(bytes);
    if (size && !bytes[length - 1]) length--;
    while (length > known && !bytes[length - 1]) length--;
    printf("%d\tvalue\ttext:", item);
    for (count at = 0; at < length; at++) printf("%02x", (unsigned char)bytes[at]);
    putchar('\n');
}

void bindgen_reserve(count size, count align) {
    unsigned char *block = calloc(1, size + align);
    if (!block) {
        perror("cannot reserve memory for the largest record");
        exit(1);
    }
    memory = block + -(uintptr_t)block % align;
}

/* Fills a window of the memory, and starts a walk over its bits. */
void *bindgen_fill(count first, count end, int byte) {
    memset(memory + first, byte, end - first);
    next_bit = first_bit = 8 * first;
    end_bit = 8 * end;
    hit_count = 0;
    return memory;
}

/* Leaves only the next bit of the window set. Returns NULL after the last. */
void *bindgen_next_bit(void) {
    if (next_bit > first_bit) memory[(next_bit - 1) / 8] = 0;
    if (next_bit == end_bit) return NULL;
    memory[next_bit / 8] = (unsigned char)(1 << next_bit % 8);
    next_bit++;
    return memory;
}

void bindgen_hit(void) {
    if (hit_count < 128) hits[hit_count++] = next_bit - 1;
}

void bindgen_bits(int item) {
    for (int written = 0; written < 2; written++) {
        printf("%d\tbits %s\tbits:", item, written ? "written" : "read");
        for (int at = 0; at < hit_count; at++) printf("%llu,", hits[at]);
        putchar('\n');
    }
}
