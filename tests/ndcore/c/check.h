#pragma once

#include <ndcore.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(items) (sizeof(items) / sizeof *(items))

#define CHECK(condition)                                                                                     \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            fprintf(stderr, "%s:%d: not %s (%s)\n", __FILE__, __LINE__, #condition, nd_last_error());        \
            _Exit(1);                                                                                        \
        }                                                                                                    \
    } while (0)

#define OK(call) CHECK((call) == ND_OK)
