/* The callbacks of kit.h, which includes this file. */

/** Releases user data. */
typedef void (*kit_destroy)(void *user);

/** The sum of `map` over 1 to `count`. It stops at a failure, and returns that. */
int kit_fold(int count, kit_map map, void *user);
/** What a `kit_map` last returned, on any thread. */
int kit_last_mapped(void);
/** `second(first(value))`. */
int kit_compose(kit_map first, kit_map second, void *user, int value);
/** `function(function(value))`, with no user data. */
int kit_twice(int (*function)(int value), int value);

/** Keeps `map` for one call. It returns `KIT_BUSY` if one is kept already. */
int kit_defer(kit_map map, void *user);
/** Calls and forgets what `kit_defer` kept, or returns 0. */
int kit_run_deferred(int value);

/** A `kit_map` that is called on a thread of the library's. */
typedef int (*kit_job)(void *user, int value);
/** Calls `job` on a new thread, waits, and returns its result. */
int kit_on_thread(kit_job job, void *user, int value);

/** Receives a line of text. */
typedef void (*kit_logger)(const char *line);
/** Sets the logger of the process, or with null removes it. */
void kit_set_logger(kit_logger logger);
/** Gives `line` to the logger. */
void kit_log(const char *line);

/** Gives two numbers. */
typedef int (*kit_oracle)(void *user, int *units);
/** Ten times the oracle's result, plus its units. */
int kit_ask(kit_oracle oracle, void *user);

/** One call of a formula. */
typedef struct kit_call kit_call;
/** Answers through `call`. */
typedef void (*kit_formula)(kit_call *call);
/** Calls `formula`, and returns its answer. */
int kit_evaluate(kit_formula formula, void *user);
/** The user data of the formula. */
void *kit_call_user(kit_call *call);
/** Sets the answer. */
void kit_call_answer(kit_call *call, int value);
/** Makes `text` this thread's last error. */
void kit_call_fail(kit_call *call, const char *text);

/** Sees a store's name, its numbers and a box of their count, none of which outlasts the call. */
typedef int (*kit_visitor)(void *user, const char *name, const int32_t *values, size_t count, kit_box *box,
                           int reserved);
/** Calls `visitor` once, and returns its result. */
int kit_store_visit(kit_store *store, kit_visitor visitor, void *user);
/** Sets or removes the function that is told of each number put. */
void kit_store_listen(kit_store *store, kit_map listener, void *user);
/** Sets hook 0 or 1, and destroys the one before. Any other slot is `KIT_INVALID` and `no such slot`. */
int kit_store_hook(kit_store *store, int slot, kit_map hook, void *user, kit_destroy destroy);
/** As `kit_store_hook`, but a failure destroys `user` too. */
int kit_store_hook_or_drop(kit_store *store, int slot, kit_map hook, void *user, kit_destroy destroy);
/** Passes `value` through the hooks, in order. */
int kit_store_fire(kit_store *store, int value);

/** A function to run later. */
typedef struct kit_task kit_task;
/** Keeps `map` until the task is freed. */
kit_task *kit_task_new(kit_map map, void *user);
/** Frees a task. */
void kit_task_free(kit_task *task);
/** Calls the function. */
int kit_task_run(kit_task *task, int value);
