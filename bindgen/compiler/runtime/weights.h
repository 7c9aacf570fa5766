/* The file of weights. Where each lies was settled at compile time, so it is checked and never parsed. */
#ifndef BG_WEIGHTS_H
#define BG_WEIGHTS_H

#include "base.h"

#include <errno.h>

#ifndef NDK_PORTABLE
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#define BG_PATH_SIZE 4096

/* Its size, and Fletcher's two sums of its 32-bit words. */
typedef struct bg_file {
    int64_t size;
    uint64_t first, second;
} bg_file;

BG_FUNCTION int bg_bad_weights(char *message, const char *folder, const char *cause) {
    return bg_fail(message, BG_BAD_WEIGHTS, "cannot load weights.safetensors (%s) from %s", cause, folder);
}

BG_FUNCTION int bg_weights_path(const char *folder, char *path, char *message) {
    if (!folder) return bg_bad_weights(message, "a null pointer", "no folder was given");
    const int length = snprintf(path, BG_PATH_SIZE, "%s/weights.safetensors", *folder ? folder : ".");
    return length > 0 && length < BG_PATH_SIZE ? 0 : bg_bad_weights(message, folder, "the path is too long");
}

BG_FUNCTION int bg_verify(const char *folder, const bg_file *file, const char *bytes, char *message) {
    uint64_t first = 0, second = 0;
    uint32_t word;
    int64_t at = 0;
    for (; at + 4 <= file->size; at += 4) {
        memcpy(&word, bytes + at, 4);
        second += first += word;
    }
    if (at < file->size) {
        word = 0;
        memcpy(&word, bytes + at, (size_t)(file->size % 4));
        second += first += word;
    }
    if (first == file->first && second == file->second) return 0;
    return bg_bad_weights(message, folder, "its checksum is wrong: it is damaged, or of another model");
}

BG_FUNCTION int bg_wrong_size(char *message, const char *folder) {
    return bg_bad_weights(message, folder, "its size is wrong: it is damaged, or of another model");
}

BG_FUNCTION int bg_read_weights(const char *folder, const bg_file *file, char *bytes, char *message) {
    char path[BG_PATH_SIZE];
    if (bg_weights_path(folder, path, message)) return BG_BAD_WEIGHTS;
    FILE *stream = fopen(path, "rb");
    if (!stream) return bg_bad_weights(message, folder, strerror(errno));
    setvbuf(stream, NULL, _IONBF, 0);
    const int whole =
        fread(bytes, 1, (size_t)file->size, stream) == (size_t)file->size && getc(stream) == EOF;
    fclose(stream);
    return whole ? bg_verify(folder, file, bytes, message) : bg_wrong_size(message, folder);
}

#ifdef BG_MEMORY_H
typedef struct bg_weights {
    void *block;
    const char *bytes;
    size_t size;
} bg_weights;

#ifdef NDK_PORTABLE
BG_FUNCTION int bg_open_weights(const char *folder, const bg_file *file, bg_weights *weights, char *message) {
    if (!(weights->block = bg_allocate(message, file->size))) return BG_NO_MEMORY;
    weights->bytes = bg_align(weights->block);
    return bg_read_weights(folder, file, bg_align(weights->block), message);
}

BG_FUNCTION void bg_close_weights(bg_weights *weights) { free(weights->block); }
#else
/* Maps the file, so that every model and process shares one copy. */
BG_FUNCTION int bg_open_weights(const char *folder, const bg_file *file, bg_weights *weights, char *message) {
    char path[BG_PATH_SIZE];
    struct stat about;
    if (bg_weights_path(folder, path, message)) return BG_BAD_WEIGHTS;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return bg_bad_weights(message, folder, strerror(errno));
    const int whole = !fstat(descriptor, &about) && about.st_size == file->size;
    void *block = whole ? mmap(NULL, (size_t)file->size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
    const int cause = errno;
    close(descriptor);
    if (!whole) return bg_wrong_size(message, folder);
    if (block == MAP_FAILED) return bg_bad_weights(message, folder, strerror(cause));
    weights->bytes = weights->block = block;
    weights->size = (size_t)file->size;
    return bg_verify(folder, file, weights->bytes, message);
}

BG_FUNCTION void bg_close_weights(bg_weights *weights) {
    if (weights->block) munmap(weights->block, weights->size);
}
#endif
#endif

#endif
