#include "shelf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct shelf_db {
    char titles[2][32];
    int count, books;
};
struct shelf_book {
    shelf_db *db;
    char title[32];
    const char *note; /* It is not copied, and the header does not say so. */
};

static int live, started;

static void *allocate(size_t size) {
    live++;
    return calloc(1, size);
}

void shelf_free(void *memory) {
    live -= memory != NULL;
    free(memory);
}

int shelf_init(void) { return started++; }
int shelf_live(void) { return live; }
const char *shelf_strerror(int code) { return code == SHELF_ERR_FULL ? "full" : "missing"; }

int shelf_db_open(const char *path, shelf_db **out) {
    if (!started || !*path) return SHELF_ERR_MISSING;
    *out = allocate(sizeof **out);
    return SHELF_OK;
}

void shelf_db_free(shelf_db *db) {
    if (db->books) abort();
    shelf_free(db);
}

int shelf_db_add(shelf_db *db, const char *title) {
    if (db->count == 2) return SHELF_ERR_FULL;
    snprintf(db->titles[db->count++], sizeof db->titles[0], "%s", title);
    return SHELF_OK;
}

int shelf_db_foreach(shelf_db *db, shelf_visitor visit, void *payload) {
    int result = 0;
    for (int i = 0; i < db->count && !result; i++) result = visit(db->titles[i], payload);
    return result;
}

char *shelf_db_export(const shelf_db *db) {
    char *text = allocate(32);
    snprintf(text, 32, "%d titles", db->count);
    return text;
}

int shelf_db_describe(shelf_text *out, const shelf_db *db) {
    out->text = shelf_db_export(db);
    out->length = strlen(out->text);
    return SHELF_OK;
}

void shelf_text_dispose(shelf_text *text) { shelf_free(text->text); }

int shelf_book_new(shelf_book **out, shelf_db *db, const char *title) {
    *out = allocate(sizeof **out);
    (*out)->db = db;
    db->books++;
    snprintf((*out)->title, sizeof(*out)->title, "%s", title);
    return SHELF_OK;
}

void shelf_book_free(shelf_book *book) {
    book->db->books--;
    shelf_free(book);
}

const char *shelf_book_title(const shelf_book *book) { return book->title; }
void shelf_book_set_note(shelf_book *book, const char *note) { book->note = note; }
const char *shelf_book_note(const shelf_book *book) { return book->note; }
int shelf_book_is_open(const shelf_book *book) { return book->title[0] & 0x40; }

void shelf_book_get_size(const shelf_book *book, shelf_size *size) {
    *size = (shelf_size){(int)strlen(book->title), 20};
}

unsigned shelf_checksum(const void *data, size_t size) {
    unsigned sum = 0;
    while (size--) sum += ((const unsigned char *)data)[size];
    return sum;
}
