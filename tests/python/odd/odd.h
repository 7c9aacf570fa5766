/* Names that Python has other uses for, and shapes that the kit lacks. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ODD_QUOTES "\"\"\" \\ '"
#define ODD_ENDLESS (1.0 / 0.0)
#define ODD_SENTINEL ((void *)-1)
#define None 3

typedef enum odd_bits { ODD_BITS_1ST = 1, ODD_BITS_TOP = -2147483647 - 1 } odd_bits;
extern int odd_counter;
extern const int odd_fixed;

/** Ends a docstring """ with \N{nothing}, \u12 and a quote" */
static inline int odd_list(int lambda, int self, int call, int manager, int bytes) {
    return lambda + self + call + manager + bytes;
}
static inline odd_bits odd_both(odd_bits bits) { return bits | ODD_BITS_1ST; }
static inline __int128 odd_wide(__int128 value) { return value * 2; }
static inline char odd_next(char letter) { return letter + 1; }

typedef struct odd_grid { int16_t cells[2][2]; unsigned flag : 1; int small : 4; bool list[2]; uint8_t bytes[2]; } odd_grid;
static inline odd_grid odd_turn(odd_grid grid) {
    grid.cells[1][0] *= -1, grid.small *= -1, grid.list[1] = true;
    return grid;
}

typedef struct odd_gap { struct { int32_t a; int8_t b; }; int8_t c; } odd_gap;
int odd_gap_sum(odd_gap gap);
typedef float (*odd_filler)(void *user, const odd_gap *gap, int32_t *room, size_t count);
static inline int odd_fill(odd_filler filler, void *user) {
    int32_t room[2] = {0, 0};
    int answer = (int)filler(user, &(odd_gap){{1, 2}, 0}, room, 2);
    return answer + room[0] + room[1];
}

typedef struct odd_error odd_error;
static inline odd_error *odd_error_new(void) { return calloc(1, 1); }
static inline void odd_error_free(odd_error *error) { free(error); }
static inline int odd_error_int(odd_error *error) { return error != NULL; }
static inline int odd_error_close(odd_error *error) { return 2 * (error != NULL); }
static inline int odd_error_subtract_from(int left, odd_error *error) { return left - (error != NULL); }
static inline void odd_counts(int *count, int *index) { *count = 1, *index = 2; }
static inline int odd_late(int first, int second) { return 10 * first + second; }
static inline int odd_halves(const uint8_t *data, int size) { return size ? data[0] : -1; }
