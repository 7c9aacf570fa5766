typedef struct thing thing;

thing *thing_new(int value);
void thing_free(thing *self);
int thing_value(const thing *self);
/** How many things have not been freed. */
int live(void);
