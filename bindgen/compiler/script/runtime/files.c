#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "files.h"

#include "builder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define READING (O_RDONLY | O_BINARY | O_NOINHERIT)
#define realpath(name, result) _fullpath(result, name, 0)
#else
#define READING (O_RDONLY | O_CLOEXEC)
#endif

enum { LONGEST_PATH = 4096, CHUNK = 1 << 16, LONGEST_READ = 1 << 30 };

/* Sets `errno` if it cannot be a C string. */
static bool terminate(py_ref path, char *name) {
    size_t size = (size_t)PY_LENGTH(path);
    errno = memchr(PY_NARROW_DATA(path), 0, size) ? EILSEQ : size >= LONGEST_PATH ? ENAMETOOLONG : 0;
    if (!errno) memcpy(name, PY_NARROW_DATA(path), size), name[size] = 0;
    return !errno;
}

static py_ref fail(py_context *cx, int number, py_ref shown) {
    const py_type *type = number == ENOENT                      ? &py_FileNotFoundError
                          : number == EISDIR                    ? &py_IsADirectoryError
                          : number == ENOTDIR                   ? &py_NotADirectoryError
                          : number == EACCES || number == EPERM ? &py_PermissionError
                                                                : &py_OSError;
    char text[256];
    snprintf(text, sizeof text, "[Errno %d] %s: ", number, strerror(number));
    return py_raise_about(cx, type, text, py_of(shown), "");
}

py_ref py_file_read(py_context *cx, py_ref path, py_ref shown) {
    char name[LONGEST_PATH];
    py_builder out;
    int file, number = 0;
    if (!terminate(path, name))
        return errno == EILSEQ ? py_raise(cx, &py_ValueError, "embedded null byte") : fail(cx, errno, shown);
    while ((file = open(name, READING)) < 0)
        if (errno != EINTR) return fail(cx, errno, shown);
    py_build(cx, &out);
    while (!number && py_builder_reserve(&out, CHUNK, false)) {
        int64_t room = out.room - out.size;
        int64_t size =
            read(file, (char *)out.data + out.size, (unsigned)(room < LONGEST_READ ? room : LONGEST_READ));
        if (!size) break;
        size > 0 ? out.size += size : (number = errno == EINTR ? 0 : errno);
    }
    close(file);
    return number ? py_abandon(&out), fail(cx, number, shown) : py_built_as(&out, &py_bytes_type);
}

int64_t py_file_kind(py_context *cx, py_ref path, py_ref shown) {
    char name[LONGEST_PATH];
    struct stat status;
    if (!terminate(path, name) || stat(name, &status)) {
        if (shown && errno != ENOENT && errno != ENOTDIR && errno != ELOOP && errno != EILSEQ)
            fail(cx, errno, shown);
        return PY_NO_FILE;
    }
    return S_ISREG(status.st_mode) ? PY_REGULAR_FILE : S_ISDIR(status.st_mode) ? PY_FOLDER : PY_OTHER_FILE;
}

py_ref py_file_place(py_context *cx, py_ref path) {
    char name[LONGEST_PATH], *found = terminate(path, name) ? realpath(name, NULL) : NULL;
    py_ref place = found ? py_bytes_new(cx, found, (int64_t)strlen(found)) : NULL;
    return free(found), place;
}
