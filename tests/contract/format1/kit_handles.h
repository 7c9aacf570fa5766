/* The handles of kit.h, which includes this file. */

/** A number on the heap. */
typedef struct kit_box kit_box;

/** A new box. */
kit_box *kit_box_new(int value);
/** A box of what `kit_parse` gives, or null where that fails. */
kit_box *kit_box_parse(const char *text);
/** A box of 0 that lasts for ever, and must not be freed. */
kit_box *kit_box_zero(void);
/** Frees a box, which nothing may still refer to. */
void kit_box_free(kit_box *box);
/** The number. */
int kit_box_value(const kit_box *box);
/** The number, or `fallback` for null. */
int kit_box_value_or(const kit_box *KIT_NULLABLE box, int fallback);
/** Makes a new box of the same number. */
int kit_box_copy(const kit_box *box, kit_box **copy);
/** Stores `box` itself in `same`. It allocates nothing. */
int kit_box_same(kit_box *box, kit_box **same);
/** A new box of the sum. */
kit_box *kit_box_add(const kit_box *box, const kit_box *other);
/** A new box of the opposite. */
kit_box *kit_box_negate(const kit_box *box);
/** One bit of the number, from 0 to 31. */
int kit_box_bit(const kit_box *box, int index);
/** Whether the numbers are the same. */
bool kit_box_equal(const kit_box *left, const kit_box *right);
/** A new box of ten times the number, to be freed before `box`. */
kit_box *kit_box_shadow(kit_box *box);
/** Adds `other` and frees it. A negative one is `KIT_INVALID`, and is freed all the same. */
int kit_box_absorb(kit_box *box, kit_box *other);
/** Adds `other` and frees it. A negative one is `KIT_INVALID`, and stays the caller's. */
int kit_box_try_absorb(kit_box *box, kit_box *other);
/** The sum of the numbers. */
int64_t kit_total(kit_box *const *boxes, size_t count);
/** New boxes of the number less 1 and plus 1, in an array that this thread's next call reuses. */
void kit_box_neighbours(const kit_box *box, kit_box ***boxes, size_t *count);

/** A counter with references, for any number of threads at once. */
typedef struct kit_atom kit_atom;

/** A counter at 0, with one reference. */
kit_atom *kit_atom_new(void);
/** Adds a reference. */
void kit_atom_retain(kit_atom *atom);
/** Drops a reference. */
void kit_atom_release(kit_atom *atom);
/** How many references there are. */
int kit_atom_references(const kit_atom *atom);
/** Adds `amount`, and returns the new count. */
int kit_atomic_add(kit_atom *atom, int amount);

/** Up to four numbers, for one thread at a time. It makes four allocations. */
typedef struct kit_store kit_store;
/** A position in a store, to be freed before it. */
typedef struct kit_cursor kit_cursor;

/** Makes a store. An empty name is `KIT_INVALID` and `a store needs a name`, but still makes one. */
int kit_store_open(const char *name, kit_store **store);
/** Frees a store. */
void kit_store_close(kit_store *store);
/** The text of the store's last failure. */
const char *kit_store_error(const kit_store *store);
/** The name, which lasts as long as the store. */
const char *kit_store_name(const kit_store *store);
/** Appends a number, and tells the listener. A fifth is `KIT_BUSY` and `NAME is full`. */
int kit_store_put(kit_store *store, int value);
/** Appends the number in `box`, as `kit_store_put` does. */
int kit_store_put_box(const kit_box *box, kit_store *store);
/** Reads a number, or returns `KIT_MISSING`. */
int kit_store_get(kit_store *store, int index, int *value);
/** Removes the numbers. No callback of the store may be running. */
void kit_store_clear(kit_store *store);
/** The store's own box, of 99. */
kit_box *kit_store_lid(kit_store *store);
/** The store's own counter, without a new reference. */
kit_atom *kit_store_atom(kit_store *store);
/** Keeps a pointer to `box`, which must outlive the store. */
void kit_store_watch(kit_store *store, kit_box *box);
/** Takes over `box`, and frees it with the store or when it adopts another. */
void kit_store_adopt(kit_store *store, kit_box *box);
/** Keeps the pointer `label`, which must outlive the store. */
void kit_store_label(kit_store *store, const char *label);
/** `LABEL/WATCHED/ADOPTED`, with `-` and 0 for what is missing, for `kit_free`. */
char *kit_store_describe(kit_store *store);
/** Blocks until `kit_wake` or `kit_store_interrupt`, then returns how many numbers there are. */
int kit_store_wait(kit_store *store);
/** As `kit_wake`. Any thread may call it at any time. */
void kit_store_interrupt(kit_store *store);
/** Blocks until a thread is inside `kit_store_wait`. */
void kit_await_waiter(void);
/** Ends each `kit_store_wait`. */
void kit_wake(void);

/** A cursor before the first number. */
kit_cursor *kit_cursor_open(kit_store *store);
/** Frees a cursor. */
void kit_cursor_close(kit_cursor *cursor);
/** Advances, giving `KIT_ROW` or `KIT_DONE`. A negative number is `KIT_INVALID` and `negative row`. */
int kit_cursor_step(kit_cursor *cursor);
/** Advances and reads, giving `KIT_OK`, or else what `kit_cursor_step` does. */
int kit_cursor_next(kit_cursor *cursor, int *value);
/** The current number in decimal digits, or null. The cursor frees them when it advances. */
const uint8_t *kit_cursor_row(kit_cursor *cursor);
/** How many bytes `kit_cursor_row` has. */
size_t kit_cursor_row_size(kit_cursor *cursor);
/** A box of the current number, or null. The cursor frees it when it advances. */
kit_box *kit_cursor_box(kit_cursor *cursor);
/** The cursor's store. */
kit_store *kit_cursor_store(kit_cursor *cursor);

/** A window on the caller's numbers. */
typedef struct kit_window kit_window;

/** Keeps the pointer `values`, which must outlive the window. */
kit_window *kit_window_new(const int32_t *values, size_t count);
/** Frees a window. */
void kit_window_free(kit_window *window);
/** The sum of the numbers. */
int64_t kit_window_sum(const kit_window *window);

/** Something that only the thread that made it may use or free. */
typedef void *kit_pen;

/** A new pen. */
kit_pen kit_pen_new(void);
/** Frees a pen. `reserved` must be 7. */
void kit_pen_free(kit_pen pen, int reserved);
/** Counts a stroke, and returns the count. */
int kit_pen_stroke(kit_pen pen);

/** Something whose destructor can fail. */
typedef void *kit_fuse;

/** A fuse whose destructor returns `code`. */
kit_fuse kit_fuse_new(int code);
/** Frees a fuse, whatever it returns. */
int kit_fuse_free(kit_fuse fuse);

/** A handle with fields to read. */
typedef struct kit_person {
    char *name;
    int age;
    kit_point home;
} kit_person;

/** A person who lives at (3, 4.5). */
kit_person *kit_person_new(const char *name, int age);
/** Frees a person. */
void kit_person_free(kit_person *person);

/** A running sum in the caller's memory, which must not move. */
typedef struct kit_tally {
    struct kit_tally *address;
    int64_t *sum;
} kit_tally;

/** Starts at `first`. */
void kit_tally_init(kit_tally *tally, int first);
/** Frees what the tally holds. */
void kit_tally_dispose(kit_tally *tally);
/** Adds `amount`, and returns the sum. */
int64_t kit_tally_add(kit_tally *tally, int amount);
