/* Memory whose size is known only at run time. A model keeps it from one run to the next. */
#ifndef BG_MEMORY_H
#define BG_MEMORY_H

#include "shifted_base.h"

#include <stdlib.h>

typedef struct bg_buffer {
    void *block;
    int64_t size;
} bg_buffer;

BG_FUNCTION int bg_no_memory(char *message, int64_t bytes) {
    return bg_fail(message, BG_NO_MEMORY, "cannot allocate %lld bytes", (long long)bytes);
}

BG_FUNCTION void *bg_allocate(char *message, int64_t bytes) {
    void *block = (uint64_t)bytes < SIZE_MAX / 2 ? malloc((size_t)bytes + BG_ALIGNMENT) : NULL;
    if (!block) bg_no_memory(message, bytes);
    return block;
}

/* Makes a buffer at least this large. The arena and the scratch, 0 and 1, do not keep their contents. */
BG_FUNCTION void *bg_reserve(bg_run *run, int which, int64_t bytes) {
    bg_buffer *buffer = &run->buffers[which];
    if (buffer->block && bytes <= buffer->size) return bg_align(buffer->block);
    if (which < 2) {
        free(buffer->block);
        buffer->block = NULL;
        buffer->size = 0;
    }
    if (bytes < buffer->size + buffer->size / 2) bytes = buffer->size + buffer->size / 2;
    void *block = bg_allocate(run->message, bytes);
    if (!block) return NULL;
    if (buffer->block) bg_copy(bg_align(block), bg_align(buffer->block), buffer->size);
    free(buffer->block);
    buffer->block = block;
    buffer->size = bytes;
    return bg_align(block);
}

BG_FUNCTION void bg_release(bg_buffer *buffers, int count) {
    for (int i = 0; i < count; i++) free(buffers[i].block);
}

BG_FUNCTION void *bg_duplicate(bg_run *run, const void *from, int64_t bytes) {
    void *copy = bg_allocate(run->message, bytes);
    if (copy) bg_copy(copy, from, bytes);
    return copy;
}

#endif
