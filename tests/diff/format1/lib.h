#include <stddef.h>

#define DB_VERSION "1.2.0"
#define DB_RATIO 0.5

typedef struct db db;
typedef struct row row;
typedef enum { MODE_READ, MODE_WRITE } mode;
typedef int (*visit)(int key, void *context);

struct point {
    int x, y;
    unsigned flags : 3;
    union {
        float weight;
        char code[4];
    };
};

extern const int db_limit;

int db_open(const char *path, db **db);
void db_close(db *db);
void db_abort(db *db);
char *db_name(db *db);
void db_release(void *memory);
row *db_row(db *db);
void db_put(db *db, row *row);
void row_free(row *row);
void row_keep(row *row);
void db_each(db *db, visit visit, void *user);
void db_level(db *db, int level);
void db_mode(db *db, mode mode);
int db_sum(const int *values, size_t count);
int db_print(const char *format, ...);
