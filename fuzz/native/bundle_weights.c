/* The loader in a compiled model. It is built twice: to map its file, and with NDK_PORTABLE to read it. */
#include "scalar.h"

#include "memory.h"
#include "weights.h"

/* Whether the folder's file loads for a model that was compiled with these bytes. */
int LOADS(const char *folder, const unsigned char *bytes, int64_t size) {
    bg_file file = {size, 0, 0};
    for (int64_t at = 0; at < size; at++) {
        file.first += (uint64_t)bytes[at] << at % 4 * 8;
        if (at % 4 == 3 || at == size - 1) file.second += file.first;
    }
    char message[BG_MESSAGE_SIZE];
    bg_weights weights = {0};
    const int loads = !bg_open_weights(folder, &file, &weights, message);
    if (loads && memcmp(weights.bytes, bytes, (size_t)size)) abort();
    bg_close_weights(&weights);
    return loads;
}
