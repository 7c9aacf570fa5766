/* A small library with the usual conventions, and the usual traps. */
#include <stddef.h>

#define SHELF_OK 0
#define SHELF_ERR_MISSING (-1)
#define SHELF_ERR_FULL (-2)

typedef struct shelf_db shelf_db;
typedef struct shelf_book shelf_book;
typedef struct {
    int width, height;
} shelf_size;
typedef struct {
    char *text;
    size_t length;
} shelf_text;
typedef int (*shelf_visitor)(const char *title, void *payload);

int shelf_init(void);
void shelf_shutdown(void);
const char *shelf_strerror(int code);
/** How many allocations have not been freed. */
int shelf_live(void);

int shelf_db_open(const char *path, shelf_db **out);
void shelf_db_free(shelf_db *db);
void shelf_db_close(shelf_db *db);
int shelf_db_add(shelf_db *db, const char *title);
/** Calls `visit` with each title. A non-zero result stops it. */
int shelf_db_foreach(shelf_db *db, shelf_visitor visit, void *payload);
void shelf_db_set_listener(shelf_db *db, shelf_visitor listener, void *payload);
/** @return 0 on success, or an error code. */
int shelf_db_describe(shelf_text *out, const shelf_db *db);
void shelf_text_dispose(shelf_text *text);
/** The caller must free the result with shelf_free(). */
char *shelf_db_export(const shelf_db *db);
void shelf_free(void *memory);
shelf_book *shelf_db_first(shelf_db *db);
void shelf_db_append(shelf_db *db, shelf_book *book);

int shelf_book_new(shelf_book **out, shelf_db *db, const char *title);
void shelf_book_free(shelf_book *book);
const char *shelf_book_title(const shelf_book *book);
void shelf_book_set_note(shelf_book *book, const char *note);
const char *shelf_book_note(const shelf_book *book);
int shelf_book_is_open(const shelf_book *book);
void shelf_book_get_size(const shelf_book *book, shelf_size *size);
void shelf_book_set_cover(shelf_book *book, const void *image, size_t size);
/** Sends the book away. It must not be used afterwards. */
void shelf_book_ship(shelf_book *book);

unsigned shelf_checksum(const void *data, size_t size);
