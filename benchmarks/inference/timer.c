/* timer PATH THREADS SECONDS OUTPUT_NAME OUTPUT_COUNT OUTPUT_FILE [NAME TYPE SIZES FILE]...
 *
 * Prints the seconds from opening the model to its first answer, the median seconds of a run, and the peak
 * resident kilobytes. */
#include "side.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_INPUTS = 8, MAX_SAMPLES = 4096 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static input read_input(char **words) {
    input made = {words[0], !strcmp(words[1], "int64"), 0, {0}, 0, NULL};
    made.bytes = made.is_integer ? 8 : 4;
    for (char *size = strtok(words[2], ","); size; size = strtok(NULL, ","))
        made.bytes *= made.shape[made.rank++] = atoll(size);
    FILE *file = fopen(words[3], "rb");
    made.data = malloc((size_t)made.bytes);
    if (!file || fread(made.data, (size_t)made.bytes, 1, file) != 1) exit(1);
    fclose(file);
    return made;
}

/* getrusage would count the process that started this one. */
static long peak_kilobytes(void) {
    char line[256];
    long peak = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status)) sscanf(line, "VmHWM: %ld", &peak);
    return peak;
}

static double seconds_a_run(long runs) {
    const double start = now();
    for (long i = 0; i < runs; i++) side_run();
    return (now() - start) / (double)runs;
}

int main(int count, char **words) {
    static input inputs[MAX_INPUTS];
    static double samples[MAX_SAMPLES];
    int given = 0, taken = 0;
    for (int at = 7; at + 3 < count && given < MAX_INPUTS; at += 4) inputs[given++] = read_input(words + at);

    const double start = now();
    side_open(words[1], atoi(words[2]), inputs, given, words[4], atoll(words[5]));
    side_run();
    const double start_up = now() - start;

    seconds_a_run(2);
    const long runs = 1 + (long)(1e-3 / seconds_a_run(1));
    for (const double end = now() + atof(words[3]); taken < 5 || (taken < MAX_SAMPLES && now() < end);)
        samples[taken++] = seconds_a_run(runs);
    qsort(samples, (size_t)taken, sizeof *samples, ascending);

    FILE *output = fopen(words[6], "wb");
    if (!output || fwrite(side_run(), 4 * (size_t)atoll(words[5]), 1, output) != 1 || fclose(output))
        return 1;
    printf("%.9g %.9g %ld\n", start_up, samples[taken / 2], peak_kilobytes());
    return 0;
}
