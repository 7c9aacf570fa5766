/* The structs of kit.h, which includes this file. */

/** A plain value. */
typedef struct kit_point {
    int32_t x;
    double y;
} kit_point;

/** Both coordinates times `factor`. */
kit_point kit_point_scale(kit_point point, int factor);

/** A record with text, a list, a nested record and an optional. */
typedef struct kit_recipe {
    const char *title;
    const char *note; /**< May be null. */
    const int32_t *amounts;
    size_t count;
    kit_point origin;
    char code[4];
} kit_recipe;

/** `TITLE/NOTE/SUM/X/CODE`, for `kit_free`. A null note is `-`. */
char *kit_recipe_describe(const kit_recipe *recipe);
/** Fills in `soup`, no note, 2, 3 and 4, the point (1, 2.5) and `AB`, for `kit_recipe_dispose`. */
void kit_recipe_load(kit_recipe *recipe);
/** Frees what `kit_recipe_load` allocated. */
void kit_recipe_dispose(kit_recipe *recipe);

/** Turns one number into another. A negative result is a failure. */
typedef int (*kit_map)(void *user, int value);

#define KIT_OPTIONS_VERSION 3

/** Options, which must start from `kit_options_init`. */
typedef struct kit_options {
    int version;
    int width;         /**< 80 by default. */
    int height;        /**< 24 by default. */
    const char *title; /**< `untitled` by default. */
    kit_map adjust;    /**< Applied to the width, unless null. */
    void *user;
} kit_options;

/** Sets the defaults. */
void kit_options_init(kit_options *options, int version);
/** `TITLE:WIDTHxHEIGHT`, for `kit_free`. */
char *kit_options_describe(const kit_options *options);

/** A run of bytes. */
typedef struct kit_slice {
    const uint8_t *data;
    size_t size;
} kit_slice;

/** The sum of the bytes. */
int64_t kit_slice_sum(kit_slice slice);
/** The bytes 1, 2 and 250, which last for ever. */
kit_slice kit_slice_sample(void);

/** Bytes to read, from `position` on. */
typedef struct kit_source {
    const void *data;
    size_t size;
    size_t position;
} kit_source;

/** Room to write, from `position` on. */
typedef struct kit_sink {
    void *data;
    size_t size;
    size_t position;
} kit_sink;

/** Moves as many bytes as fit, adding 1 to each. Returns how many are left in the source. */
size_t kit_pump(kit_sink *sink, kit_source *source);

/** What a token holds. */
typedef enum kit_kind { KIT_KIND_NONE, KIT_KIND_NUMBER, KIT_KIND_WORD } kit_kind;

/** A tagged union. */
typedef struct kit_token {
    kit_kind kind;
    union kit_content {
        double number;
        const char *word;
    } content;
} kit_token;

/** Nothing for 0, the number 2.5 for 1, the word `hi` for 2, and otherwise an unknown kind. */
void kit_token_sample(int which, kit_token *token);
/** `nothing`, `number:N` or `word:W`, for `kit_free`. */
char *kit_token_describe(const kit_token *token);
