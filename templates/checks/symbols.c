/* Usage: symbols LIST [DEPENDENCY...] -- CANDIDATE...
 *
 * Loads the first candidate that loads, and prints each line of LIST that it does not export.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void *load(const char *file, int flags) {
    void *library = dlopen(file, RTLD_LAZY | flags);
    if (!library) printf("%s\n", dlerror());
    return library;
}

int main(int count, char **arguments) {
    int at = 2;
    for (; strcmp(arguments[at], "--"); at++) {
        if (!load(arguments[at], RTLD_GLOBAL)) return 1;
    }
    void *library = NULL;
    while (!library && ++at < count) library = load(arguments[at], RTLD_LOCAL);
    FILE *list = fopen(arguments[1], "r");
    if (!library || !list) return 1;
    printf("\nlibrary\t%s\n", arguments[at]);

    char *symbol = NULL;
    size_t size = 0;
    while (getline(&symbol, &size, list) > 0) {
        symbol[strcspn(symbol, "\n")] = 0;
        dlerror();
        if (!dlsym(library, symbol) && dlerror()) printf("missing\t%s\n", symbol);
    }
    fflush(stdout);
    /* A library that was loaded but never started may not survive its own destructors. */
    _exit(0);
}
