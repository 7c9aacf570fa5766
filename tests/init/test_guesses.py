"""What each kind of evidence leads to. Every case is a function of one header, which is drafted once."""

import re

import pytest

from tests.init.support import PRELUDE, Drafted

TYPES = """
#define _In_
#define _In_z_
#define _In_opt_z_
#define _Out_
#define _Inout_
#define _Outptr_
#define _In_reads_(n)
#define _Out_writes_bytes_(n)
#define _Frees_ptr_
#if defined __GNUC__ && __GNUC__ >= 11
#define AB_READS(...) __attribute__((access(read_only, __VA_ARGS__)))
#define AB_FREED_BY(f) __attribute__((malloc(f)))
#define AB_COUNTED(n) __attribute__((counted_by(n)))
#else
#define AB_READS(...)
#define AB_FREED_BY(f)
#define AB_COUNTED(n)
#endif
typedef struct { int x, y; } ab_point;
typedef struct { int k; const double *v AB_COUNTED(k); } ab_row;
typedef struct ab_node { struct ab_node *next; } ab_node;
typedef struct ab_parser ab_parser;
typedef struct ab_stream ab_stream;
typedef struct ab_iterator ab_iterator;
typedef struct ab_tag ab_tag;
typedef int (*ab_visit)(const char *name, void *user);
void ab_node_free(ab_node *node);
void ab_parser_free(ab_parser *parser);
void ab_stream_close(ab_stream *stream);
void ab_iterator_free(ab_iterator *iterator);
void ab_tag_free(ab_tag *tag);
void ab_release_text(void *text);
void ab_item_clear(ab_item *item);
void ab_free(void *memory);
typedef struct ab_face ab_face;
ab_face *ab_face_ref(ab_face *face);
ab_face *ab_face_unref(ab_face *face);
typedef struct { int id; } ab_glyph;
ab_glyph *ab_glyph_allocate(int count);
void ab_glyph_free(ab_glyph *glyphs);
typedef struct { void *base; size_t len; } ab_span;
typedef struct { void *map_addr; size_t map_size; int readers; } ab_usage;
typedef struct { int _size; long *_digits; } ab_big;
typedef struct { void *(*alloc)(size_t); } ab_allocator;
typedef struct ab_options ab_options;
typedef unsigned long ab_frames_t;
struct sockaddr { short family; char data[14]; };
int ab_parser_size(int channels);
void *ab_parser_get_buffer(ab_parser *parser, int len);
void ab_free_leaf(ab_node *node);

"""
STRING, OUT = {"string": True}, {"out": True}
COPIED = {"string": True, "nullable": True, "copied": True}

SAFE = {
    "void ab_say(const char *text);": {1: STRING},
    "void ab_load(const char *path);": {1: {"path": True}},
    "/** @param label its label, or NULL */ void ab_note(const char *label);": {
        1: STRING | {"nullable": True}
    },
    "/** @param label optional */ void ab_strict(const char *label) __attribute__((nonnull));": {1: STRING},
    "void ab_sum(const void *data, size_t size);": {1: {"bytes": "size"}},
    "void ab_unnamed(const void *, size_t);": {1: {"bytes": "$2"}},
    "void ab_mean(size_t count, const double *values);": {2: {"length": "count"}},
    "void ab_pack(void *dst, const void *src, size_t srcSize, size_t dstSize);": {
        1: {"bytes": "dstSize"},
        2: {"bytes": "srcSize"},
    },
    "void ab_word(const char *text, size_t len);": {1: STRING | {"bytes": "len"}},
    "void ab_run(int argc, const char **argv);": {2: {"length": "argc", "items": STRING}},
    "void ab_version(int *major, int *minor);": {1: OUT, 2: OUT},
    "void ab_step(int *at /* in/out */);": {1: {"inout": True}},
    "void ab_get_origin(ab_point *point);": {1: OUT},
    "void ab_total(const ab_row *row);": {},
    "const char *ab_name(const ab_db *db);": {"result": COPIED},
    "const char *ab_always(void) __attribute__((returns_nonnull));": {
        "result": {"string": True, "copied": True}
    },
    "const void *ab_blob(ab_db *db, size_t *size);": {
        "result": {"bytes": "size", "nullable": True, "copied": True},
        2: OUT,
    },
    "/** Free it with ab_release_text(). */ char *ab_dump(ab_db *db);": {
        "result": STRING | {"nullable": True, "free": "ab_release_text"}
    },
    "char *ab_show(int a) AB_FREED_BY(ab_release_text);": {
        "result": STRING | {"nullable": True, "free": "ab_release_text"}
    },
    "ab_tag *ab_fresh(int a) __attribute__((malloc));": {"errors": "null", "result": {"owned": True}},
    "void ab_sal(int a, _In_reads_(a) float *p, _Out_ char *c, _Inout_ int *z);": {
        2: {"length": "a", "readonly": True},
        3: OUT,
        4: {"inout": True},
    },
    "void ab_fill(_Out_writes_bytes_(a) void *p, int b, int a, _In_opt_z_ const char *s);": {
        1: {"bytes": "a"},
        4: STRING | {"nullable": True},
    },
    "void ab_access(const short *p, int b, int a) AB_READS(1, 3);": {1: {"length": "a"}},
    "int ab_tag_create(ab_db *db, _Outptr_ ab_tag **tag);": {
        "errors": "status",
        2: OUT | {"owned": True, "depends_on": "db"},
    },
    "/** The caller must free it. */ ab_tag *ab_db_get_tag(ab_db *db);": {
        "errors": "null",
        "result": {"owned": True, "depends_on": "db"},
    },
    "const ab_item *ab_tag_item(const ab_tag *tag);": {"result": {"borrowed": "tag", "nullable": True}},
    "void ab_item_set_name(ab_item *item, const char *name);": {2: STRING | {"retained_by": "item"}},
    "/** The note is copied. */ void ab_item_set_note(ab_item *item, const char *note);": {2: STRING},
    "/** The bytes are copied. */ void ab_item_set_icon(ab_item *item, const void *icon, size_t size);": {
        2: {"bytes": "size"}
    },
    "int ab_item_is_empty(const ab_item *item);": {"result": {"boolean": True}},
    "void ab_db_foreach(ab_db *db, ab_visit visit, void *user);": {
        2: {"user_data": "user", "lifetime": "call"}
    },
    "void ab_db_watch(ab_db *db, ab_visit visit, void *user, void (*destroy)(void *));": {
        2: {"user_data": "user", "lifetime": "destroy", "destroy": "destroy"}
    },
    "void ab_db_delete_key(ab_db *db, const char *key);": {2: STRING},
    "ab_face *ab_db_get_face(ab_db *db);": {"result": {"retain": True, "nullable": True, "depends_on": "db"}},
    "ab_tag *ab_parse_tag(const void *data, size_t size);": {
        "errors": "null",
        "result": {"owned": True},
        1: {"bytes": "size", "retained_by": "result"},
    },
    "int ab_item_get_line_join(ab_item *item);": {},
    "void ab_item_move_to(ab_item *item, double x);": {},
    "/** Consumes a block of input. */ void ab_feed(ab_item *item, const void *input, size_t size);": {
        2: {"bytes": "size"}
    },
    "void ab_db_put(ab_db *db, const ab_options *options, char **errptr);": {3: OUT | COPIED},
    "/** Returns a newly allocated string. */ char *ab_escape(const char *text);": {
        1: STRING,
        "result": STRING | {"nullable": True, "free": "ab_free"},
    },
    "void ab_query(const char *sql, int nByte, const char **tail);": {
        1: STRING | {"bytes": "nByte"},
        3: OUT | {"skip": True},
    },
    "void ab_unpack(const char *src, char *dst, int packedSize, int dstCapacity);": {
        1: {"bytes": "packedSize"},
        2: {"bytes": "dstCapacity"},
    },
    "void ab_probe(const void *data, size_t data_size, int *width);": {1: {"bytes": "data_size"}, 3: OUT},
    "void ab_stream_read(ab_stream *, void *, unsigned long long);": {2: {"bytes": "$3"}},
    "void ab_open_file(const char *filename, size_t block_size);": {1: {"path": True}},
    "const char *ab_fault(ab_db *db, int *errnum);": {"result": COPIED, 2: OUT},
    "void ab_user_to_device(ab_db *db, double *x);": {2: {"inout": True}},
    "/** @param allocator Pass NULL for malloc. */ void ab_work(const ab_allocator *allocator);": {
        1: {"fixed": "NULL"}
    },
}

# Each would free twice or too early under the likeliest other reading, and the key is the one suggested.
DOUBTED = {
    "void ab_db_close(ab_db *db);": "consumed",
    "void ab_db_destroy_all(ab_db *db, int flags);": "consumed",
    "int ab_item_commit(ab_item *item);": "consumed",
    "void ab_free_name(const char *name);": "",
    "void ab_shutdown(void);": "",
    "void ab_db_reset(ab_db *db);": "",
    "/** Sends it. The item is freed. */ int ab_send(ab_item *item);": "consumed",
    "/** Takes ownership of the item. */ int ab_db_accept(ab_db *db, const ab_item *item);": "consumed",
    "/** Read it and release the item. */ int ab_read(ab_item *item);": "consumed",
    "void ab_marked(_Frees_ptr_ ab_item *item);": "consumed",
    "void ab_db_attach(ab_db *db, ab_item *item);": "retained_by",
    "void ab_item_link(ab_item *item, const ab_item *other);": "retained_by",
    "void ab_item_update_new(ab_item *item, ab_item *other);": "retained_by",
    "void ab_item_set_data(ab_item *item, const void *data, size_t size);": "retained_by",
    "int ab_item_open_memory(ab_item *item, const void *data, size_t size);": "retained_by",
    "/** It must outlive the item. */ void ab_item_label(ab_item *item, const char *label);": "retained_by",
    "/** @param text is not copied */ void ab_item_text(ab_item *item, const char *text);": "retained_by",
    "void ab_item_name_static(ab_item *item, const char *name);": "retained_by",
    "void ab_register(ab_item *item);": "",
    "ab_item *ab_item_from_buffer(const void *data, size_t size);": "retained_by",
    "ab_parser *ab_parser_new(const char *input);": "retained_by",
    "ab_parser *ab_parser_create(ab_stream *stream);": "owned",
    "ab_iterator *ab_iterator_new(ab_item *item);": "owned",
    "ab_item *ab_db_get_item(ab_db *db, int index);": "borrowed",
    "int ab_db_next(ab_db *db, ab_item **item);": "borrowed",
    "ab_item *ab_item_new_child(ab_item *parent);": "owned",
    "ab_node *ab_node_new(ab_db *db);": "owned",
    "/** It is owned by the database. */ ab_item *ab_db_create_item(ab_db *db);": "borrowed",
    "/** Do not free the result. */ ab_item *ab_item_create_empty(void);": "static",
    "/** Free it with ab_db_close(). */ ab_db *ab_db_open_remote(void);": "owned",
    "const ab_tag *ab_item_tag(const ab_item *item);": "borrowed",
    "char *ab_describe(ab_db *db);": "free",
    "void ab_db_set_handler(ab_db *db, ab_visit visit, void *user);": "lifetime",
    "int ab_db_hook(ab_db *db, ab_visit visit, void *user, void (*destroy)(void *));": "lifetime",
    "ab_item *ab_item_copy(ab_item *to, const ab_item *from);": "owned",
    "int ab_sign_init(ab_db *db, ab_tag **tag);": "owned",
    "int ab_save_to(ab_stream *stream, const ab_item *item);": "consumed",
    "int ab_play(ab_item *item, int take_ownership);": "consumed",
    "int ab_remove_leaf(ab_node *node);": "consumed",
    "void ab_reset_static_data(void);": "",
    "void ab_result_set_release(ab_item *item);": "consumed",
    "int ab_get_page_finish(ab_item *item);": "consumed",
    "/** The caller must free it. */ char *ab_serialize(ab_db *db, int flags);": "free",
    "/** The caller must free it with ab_other(). */ char *ab_title(ab_db *db);": "free",
    # These could overrun a buffer.
    "void ab_wait(ab_point extra_fds[], unsigned extra_nfds);": "",
    "void ab_gather(ab_span *out, int n_vec);": "",
    "void ab_shift(ab_point *out, const ab_point *points, size_t count);": "",
    "void ab_draw(const ab_glyph *glyphs, int num_glyphs);": "",
    "const ab_point *ab_point_next(const ab_point *previous);": "",
    "int ab_parser_init(ab_parser *parser, int channels);": "",
    "int ab_parse_buffer(ab_parser *parser, int len);": "",
}

# Nothing says how far these pointers reach.
UNEXPLAINED = (
    "void ab_format(char *out, int value);",
    "void ab_hash(const unsigned char *key);",
    "void ab_write(const void *p, size_t size, size_t count);",
    "void ab_scale(float *values);",
    "void ab_layout(size_t *offsets);",
    "void ab_expand(const char *src, char *dst, int size);",
    "void ab_blit(unsigned *pixels, int width, int height);",
    "void ab_seal(unsigned char *sealed, size_t *sealed_len);",
    "void ab_names(const char **names, size_t block_size);",
    "const char *ab_error_ptr(void);",
    "void ab_samples(ab_db *db, short *ptr, long frames);",
    "void ab_raster(ab_db *, unsigned, unsigned *);",
    "void ab_negate(long *result, const long *values, size_t count);",
    "void ab_decode(const void *data, size_t size, short *out);",
    "void ab_record(void *buffer, ab_frames_t size);",
    "void ab_post(const void *buf, int count, int datatype);",
    "void ab_chunks(const unsigned char *list, int num_chunks);",
    "void ab_squeeze(char *dest, int inputSize);",
    "void ab_comment(ab_db *, const char *, unsigned short);",
    "void ab_choices(const char **names, int max);",
    "void ab_fit(double *err, int rows);",
    "void ab_thread_join(unsigned long *thread);",
)


def _name(declaration):
    return re.search(r"(\w+)\(", declaration.rpartition("*/ ")[2] if declaration[0] == "/" else declaration)[
        1
    ]


@pytest.fixture(scope="module")
def drafted(tmp_path_factory):
    return Drafted(
        tmp_path_factory.mktemp("guesses"), PRELUDE + TYPES + "\n\n".join([*SAFE, *DOUBTED, *UNEXPLAINED])
    )


@pytest.mark.parametrize("declaration", SAFE, ids=_name)
def test_safe(drafted, declaration):
    assert drafted.reasons[_name(declaration)] is None
    assert drafted.rules(_name(declaration)) == SAFE[declaration]


@pytest.mark.parametrize("declaration", DOUBTED, ids=_name)
def test_doubted(drafted, declaration):
    name = _name(declaration)
    assert name in drafted.result.doubted
    assert name not in drafted.safe
    assert not re.search(
        "owned|retain|borrowed|static|free|consumed|retained_by|lifetime", repr(drafted.rules(name))
    )
    (rule,) = [row.rules[-1] for row in drafted.result.declarations if row.name == name]
    table = drafted.text.partition(f"[{rule}]")[2].partition("\n\n")[0]
    assert not DOUBTED[declaration] or re.search(
        rf"(?m)^# (params|result).* {DOUBTED[declaration]} = ", table
    )


@pytest.mark.parametrize("declaration", UNEXPLAINED, ids=_name)
def test_unexplained(drafted, declaration):
    assert "a pointer with no" in drafted.reasons[_name(declaration)]


def test_structs_that_cannot_be_copied_get_no_section(tmp_path):
    uses = "void ab_a(const ab_usage *); void ab_b(const ab_big *); void ab_c(const struct sockaddr *);"
    drafted = Drafted(tmp_path, PRELUDE + TYPES + uses)
    assert not drafted.safe & {"ab_a", "ab_b", "ab_c"}


def test_the_main_type_is_named_after_the_library(tmp_path):
    drafted = Drafted(tmp_path, "typedef struct ab ab_t; ab_t *ab_new(void); void ab_free(ab_t *);")
    assert drafted.values["handles"]["ab_t"] == {"name": "Ab", "free": "ab_free"}


def test_types(drafted):
    assert drafted.values["strip_prefix"] == "ab_"
    assert drafted.values["handles"]["ab_db"] == {"free": "ab_db_free"}
    assert drafted.values["structs"]["ab_point"] == {}
    assert drafted.values["structs"]["ab_row"] == {"slice": "v", "fields": {"v": {"length": "k"}}}
    assert "refused" not in drafted.text.lower()


def test_each_rule_has_its_evidence_above_it(drafted):
    lines = drafted.text.split("# ---- Errors")[1].split("# ---- To check")[0].splitlines()
    functions = lines.index("# ---- Functions ----")
    for at, line in enumerate(lines):
        if line.startswith("[" if at < functions else ("params.", "types.", "result", "errors")):
            assert lines[at - 1].startswith("# "), line


@pytest.mark.parametrize(
    ("declarations", "expected"),
    [
        ("void ab_x_close(ab_x *); void ab_x_destroy(ab_x *);", {"free": "ab_x_destroy"}),
        (
            "void ab_x_free(ab_x *); void ab_x_unref(ab_x *); ab_x *ab_x_ref(ab_x *);",
            {"free": "ab_x_unref", "retain": "ab_x_ref"},
        ),
        ("int ab_x_open(ab_x *); int ab_x_close(ab_x *); void ab_x_delete(ab_x *);", {"free": "ab_x_delete"}),
        (
            "void ab_x_free(ab_x *) __attribute__((deprecated)); void ab_x_close(ab_x *);",
            {"free": "ab_x_close"},
        ),
        (
            "int ab_x_acquire(ab_x *); void ab_x_release(ab_x *); void ab_x_destroy(ab_x *);",
            {"free": "ab_x_destroy"},
        ),
        ("ab_x *ab_x_get(ab_x *); int ab_x_put(ab_x *);", {"free": "ab_x_put", "retain": "ab_x_get"}),
        ("void ab_x_put(ab_x *);", {}),
        ("ab_x *ab_ref_x(ab_x *); ab_x *ab_unref_x(ab_x *);", {"free": "ab_unref_x", "retain": "ab_ref_x"}),
        ("void ab_x_free_cache(ab_x *);", {}),
        ("typedef ab_x ab_ids; void ab_ids_free(ab_ids *);", {}),
    ],
)
def test_one_destructor_and_no_other_is_callable(tmp_path, declarations, expected):
    drafted = Drafted(tmp_path, f"typedef struct ab_x ab_x; ab_x *ab_x_new(void); {declarations}")
    assert drafted.values["handles"]["ab_x"] == expected
    assert drafted.safe - {"ab_x_new", "ab_x_open", "ab_x_acquire"} == set(expected.values())


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (
            "typedef enum { AB_OK, AB_BAD } ab_status;"
            "const char *ab_status_string(ab_status s); ab_status ab_go(void);",
            {"ok": "AB_OK", "message": "ab_status_string(status)"},
        ),
        ("enum { AB_OK, AB_ERROR = -1 }; int ab_start(int a);", {"success": "result >= 0"}),
        (
            "enum { AB_OK, AB_ERROR = -1 };\n"
            "/** @return A non-zero error value, and 0 on success. */ int ab_go(void);",
            {"ok": "AB_OK"},
        ),
        ("/** Returns 1 on success and 0 on failure. */ int ab_go(void);", {"success": "result > 0"}),
        (
            "/** Returns -1 on error, and sets errno. */ int ab_go(void);",
            {"success": "result >= 0", "code": "errno"},
        ),
        (
            "unsigned ab_is_error(unsigned long code); unsigned long ab_go(int a);",
            {"success": "!ab_is_error(result)"},
        ),
        (
            "typedef unsigned long size_t; typedef size_t abf_code; unsigned abf_isError(abf_code code);"
            "size_t abf_go(int a); void ab_three(void);",
            {"success": "!abf_isError(result)"},
        ),
    ],
)
def test_error_convention(tmp_path, header, expected):
    (convention,) = (
        Drafted(tmp_path, f"void ab_one(void); void ab_two(void);\n{header}").values["errors"].values()
    )
    assert {
        key: each for key, each in convention.items() if key not in ("optional", "keep_result")
    } == expected


@pytest.mark.parametrize(
    "codes", ["typedef enum { AB_PING_OK } ab_ping; ab_ping ab_try(void);", "enum { AB_ERR_NONE, AB_TRUE };"]
)
def test_a_code_for_something_else_does_not_judge_plain_integers(tmp_path, codes):
    assert Drafted(tmp_path, f"{codes} int ab_start(int a);").rules("ab_start") == {}


def test_structs_that_the_caller_provides(tmp_path):
    drafted = Drafted(
        tmp_path,
        """typedef struct { void *inner; } ab_lexer;
        void ab_lexer_init(ab_lexer *lexer); void ab_lexer_fini(ab_lexer *lexer);
        #define AB_OPTIONS_VERSION 1
        typedef struct { int version, depth; const char *name; } ab_options;
        void ab_options_init(ab_options *options, int version); void ab_go(const ab_options *options);""",
    )
    assert drafted.values["handles"] == {"ab_lexer": {"allocated": True, "free": "ab_lexer_fini"}}
    options = {"init": "ab_options_init(self, AB_OPTIONS_VERSION)", "fields": {"depth": {}}}
    assert drafted.values["structs"] == {"ab_options": options}
    assert len(drafted.safe) == 4


def test_a_refused_guess_is_commented_out_with_the_reason(tmp_path):
    drafted = Drafted(
        tmp_path,
        "#define _In_reads_(n)\nvoid ab_go(_In_reads_(gone) const int *p);\nvoid ab_ok(const char *s);",
    )
    assert drafted.safe == {"ab_ok"}
    assert "refused" in drafted.reasons["ab_go"]
    assert "`gone`" in drafted.reasons["ab_go"]
    assert '# params.p = { length = "gone" }' in drafted.text


def test_suggested_rules_work_when_they_replace_raw(drafted, tmp_path):
    text = re.sub(
        r"(?m)^raw = .*\n((?:# (?:params|result)\S* = .*\n)+)",
        lambda found: re.sub("(?m)^# ", "", found[1]),
        drafted.text,
    )
    (tmp_path / "ab.h").write_bytes((drafted.path.parent / "ab.h").read_bytes())
    (tmp_path / "bindgen.toml").write_text(text)
    again = Drafted(tmp_path)
    assert again.result.stale == ()
    assert {_name(each) for each, key in DOUBTED.items() if key} <= again.safe
