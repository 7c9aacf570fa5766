"""A small header, and contracts bound against it."""

from bindgen import contract
from bindgen.parse import parse

HEADER = """
#include <stddef.h>
#define T_OK 0
#define T_BUSY 5
#define T_DONE 101
#define T_A 1
#define T_B 2
typedef struct t_db t_db;
typedef struct t_row t_row;
typedef void *t_image;
typedef void *t_sound;
typedef struct t_node { int value; struct t_node *next; } t_node;
typedef struct t_options { int depth; void *blob; size_t blob_size; } t_options;
typedef union t_either { int whole; float real; } t_either;
int t_open(const char *name, t_db **db);
int t_close(t_db *db);
const char *t_message(t_db *db);
t_row *t_row_new(t_db *db);
t_row *t_row_orphan(void);
void t_row_free(t_row *row);
int t_row_step(t_row *row);
const void *t_row_bytes(t_row *row, size_t *size);
int t_sum(const int *values, size_t count);
int t_pair(int first, int second);
void t_nothing(void);
int t_print(const char *format, ...);
int t_each(t_db *db, int (*visit)(void *, int), void *user);
void t_image_show(t_image image);
void t_sound_play(t_sound sound);
int t_walk(const t_node *node);
void t_options_init(t_options *options);
int t_run(const t_options *options);
int t_pick(t_either either);
typedef enum t_mode { T_MODE_ON, T_MODE_OFF } t_mode;
typedef struct t_text { char *chars; } t_text;
typedef struct t_event { int kind; union { t_mode mode; struct { char *name; } start; } data; } t_event;
int t_fill(char *buffer, size_t *size);
void t_text_dispose(t_text *text);
int t_text_get(t_text *text);
int t_pull(int (*read)(char *buffer, size_t size));
int t_send(t_event event);
void t_image_ref(t_image image);
void t_image_use(t_image image, const char *name);
int t_rowCount(t_row *row);
int t_rowid(t_row *row);
int getValue(void);
int get_value(void);
"""

START = """name = "t"
headers = ["t.h"]
strip_prefix = "t_"
[errors.status]
ok = "T_OK"
[handles.t_db]
free = "t_close"
[handles.t_row]
free = "t_row_free"
depends_on = "t_db"
"""


def bind_file(path):
    loaded = contract.load(path)
    return contract.bind(loaded, parse(loaded.library.sources))


def bound(folder, rules, start=START):
    (folder / "t.h").write_text(HEADER)
    (folder / "bindgen.toml").write_text(start + rules, encoding="utf-8")
    return bind_file(folder / "bindgen.toml")


def function(api, c_name):
    return next(each for each in api.functions if each.c_name == c_name)
