#include "counted.h"

#include <stdatomic.h>
#include <stdlib.h>

struct thing {
    int value;
};

static atomic_int count;

thing *thing_new(int value) {
    thing *self = malloc(sizeof *self);
    self->value = value;
    count++;
    return self;
}

void thing_free(thing *self) {
    count--;
    free(self);
}

int thing_value(const thing *self) { return self->value; }
int live(void) { return count; }
