#include "regex_methods.h"

#include "characters.h"
#include "digits.h"
#include "regex_engine.h"

#include <pthread.h>

enum { CACHE_ROWS = 128, CACHE_WAYS = 4 };

typedef struct code_object {
    py_object head;
    py_regex *regex;
} code_object;

typedef struct cache_object {
    py_object head;
    pthread_mutex_t guard;
    py_regex *rows[CACHE_ROWS][CACHE_WAYS]; /* The newest of a row is its first. */
} cache_object;

#define REGEX(code) (((code_object *)(code))->regex)

/* Takes over a use of `regex`. */
static py_ref holding(py_context *cx, py_regex *regex) {
    py_ref code = regex ? py_new(cx, &py_regex_type, sizeof(code_object)) : NULL;
    if (!code) return py_regex_drop(regex), NULL;
    return REGEX(code) = regex, code;
}

static void clear_code(py_context *cx, py_ref code) {
    (void)cx;
    py_regex_drop(REGEX(code)), REGEX(code) = NULL;
}

/* The flags, whether it is bytes, and the characters, each in 32 bits. */
static py_ref load_code(py_context *cx, const py_type *type, const uint8_t *data, int64_t size) {
    uint32_t head[2] = {0, 0}, code;
    py_builder out;
    py_ref source, made;
    (void)type;
    if (size < 8) return NULL;
    memcpy(head, data, 8);
    py_build(cx, &out);
    for (int64_t at = 8; at + 4 <= size; at += 4) {
        memcpy(&code, data + at, 4);
        if (code > (head[1] ? 255u : PY_LAST_CODE)) return py_abandon(&out);
        py_put(&out, code);
    }
    if (!(source = py_built_as(&out, head[1] ? &py_bytes_type : &py_str_type))) return NULL;
    made = holding(cx, py_regex_new(cx, source, head[0]));
    return py_release(cx, source), made;
}

static void clear_cache(py_context *cx, py_ref object) {
    cache_object *cache = (cache_object *)object;
    (void)cx;
    for (int at = 0; at < CACHE_ROWS * CACHE_WAYS; at++)
        py_regex_drop(cache->rows[at / CACHE_WAYS][at % CACHE_WAYS]);
    pthread_mutex_destroy(&cache->guard);
}

static py_ref load_cache(py_context *cx, const py_type *type, const uint8_t *data, int64_t size) {
    cache_object *cache = (cache_object *)py_new(cx, type, sizeof *cache);
    (void)data, (void)size;
    if (cache) memset(cache->rows, 0, sizeof cache->rows), pthread_mutex_init(&cache->guard, NULL);
    return (py_ref)cache;
}

const py_type py_regex_type = {.kind = PY_OPAQUE, .name = "Code", .clear = clear_code, .load = load_code};
const py_type py_regex_cache_type = {
    .kind = PY_OPAQUE, .name = "Cache", .clear = clear_cache, .load = load_cache};

static py_ref text_of(py_context *cx, py_value value) {
    if (value.type == &py_str_type || value.type == &py_bytes_type) return value.slot.o;
    return py_raise(cx, &py_TypeError, "expected string or bytes-like object, got '%s'", value.type->name);
}

py_ref py_regex_compile(py_context *cx, py_ref object, py_value given, int64_t flags) {
    cache_object *cache = (cache_object *)object;
    py_ref source = text_of(cx, given);
    py_regex **row, *found = NULL, *oldest;
    if (!source) return NULL;
    row = cache->rows[(py_str_hash(source) + (uint64_t)flags) % CACHE_ROWS];
    pthread_mutex_lock(&cache->guard);
    for (int way = 0; way < CACHE_WAYS && row[way] && !found; way++)
        if (row[way]->given_flags == flags && row[way]->source.head.type == source->type &&
            py_str_equal(&row[way]->source.head, source))
            __atomic_add_fetch(&(found = row[way])->users, 1, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&cache->guard);
    if (found || !(found = py_regex_new(cx, source, flags))) return holding(cx, found);
    found->users++;
    pthread_mutex_lock(&cache->guard);
    oldest = row[CACHE_WAYS - 1];
    memmove(row + 1, row, (CACHE_WAYS - 1) * sizeof *row);
    row[0] = found;
    pthread_mutex_unlock(&cache->guard);
    py_regex_drop(oldest);
    return holding(cx, found);
}

int64_t py_regex_flags(py_ref code) { return REGEX(code)->syntax.flags; }

int64_t py_regex_groups(py_ref code) { return REGEX(code)->syntax.count; }

int64_t py_regex_group(py_ref code, py_ref name) {
    int64_t number = py_re_named(&REGEX(code)->syntax, name, 0, PY_LENGTH(name));
    return number ? number : -1;
}

py_ref py_regex_name(py_context *cx, py_ref code, int64_t number) {
    const py_re_syntax *syntax = &REGEX(code)->syntax;
    const py_re_group *group = &syntax->groups[number];
    py_builder out;
    if (!group->name_size) return NULL;
    py_build(cx, &out);
    py_put_part(&out, syntax->source, group->name, group->name + group->name_size);
    return py_built(&out);
}

py_ref py_regex_subject(py_context *cx, py_ref code, py_value text) {
    return text_of(cx, text) ? py_regex_subject_of(cx, REGEX(code), text.slot.o) : NULL;
}

py_ref py_regex_match(py_context *cx, py_ref code, py_value text, int64_t start, int64_t end, int64_t how) {
    int64_t count = 2 * py_regex_groups(code) + 2;
    py_ref spans = NULL;
    py_scanner s;
    if (!text_of(cx, text)) return NULL;
    py_scan_begin(cx, &s, REGEX(code), text.slot.o, end, (int)how & ~PY_RE_ADVANCE, false);
    if (py_scan(&s, start, how & PY_RE_ADVANCE) && (spans = py_list_new(cx, &py_ints_type, count)))
        for (int64_t at = 0; at < count; at++) py_list_push(cx, spans, PY_I(s.spans[at]));
    return py_scan_end(&s), spans;
}

int64_t py_regex_last(py_context *cx, py_ref code, py_value text, int64_t start, int64_t end, int64_t how) {
    int64_t last;
    py_scanner s;
    py_scan_begin(cx, &s, REGEX(code), text.slot.o, end, (int)how & ~PY_RE_ADVANCE, true);
    last = py_scan(&s, start, how & PY_RE_ADVANCE) ? py_scan_mark(&s) : 0;
    return py_scan_end(&s), last;
}

static bool scan_on(py_scanner *s) { return py_scan(s, s->spans[1], s->spans[0] == s->spans[1]); }

static void push_part(py_context *cx, py_value list, py_ref text, int64_t start, int64_t stop) {
    py_ref part = start < 0 ? py_str_empty(text->type) : py_str_part(cx, text, start, stop);
    if (part) py_list_push(cx, list.slot.o, PY_O(part));
}

void py_regex_findall(py_context *cx, py_ref code, py_value text, int64_t start, int64_t end, py_value list) {
    int64_t groups = py_regex_groups(code);
    py_scanner s;
    if (!text_of(cx, text)) return;
    py_scan_begin(cx, &s, REGEX(code), text.slot.o, end, PY_RE_SEARCH, false);
    for (bool found = py_scan(&s, start, false); found; found = scan_on(&s))
        for (int64_t group = groups > 0; group <= groups; group++)
            push_part(cx, list, text.slot.o, s.spans[2 * group], s.spans[2 * group + 1]);
    py_scan_end(&s);
}

void py_regex_split(py_context *cx, py_ref code, py_value given, int64_t most, py_value list) {
    py_ref text = text_of(cx, given);
    int64_t done = 0;
    py_scanner s;
    if (!text) return;
    py_scan_begin(cx, &s, REGEX(code), text, PY_LENGTH(text), PY_RE_SEARCH, false);
    for (bool found = most >= 0 && py_scan(&s, 0, false); found; found = --most && scan_on(&s)) {
        push_part(cx, list, text, done, s.spans[0]);
        for (int64_t group = 1; group <= py_regex_groups(code); group++)
            if (s.spans[2 * group] < 0)
                py_list_push(cx, list.slot.o, PY_O(NULL));
            else
                push_part(cx, list, text, s.spans[2 * group], s.spans[2 * group + 1]);
        done = s.spans[1];
    }
    if (!cx->error) push_part(cx, list, text, done, PY_LENGTH(text));
    py_scan_end(&s);
}

/* Reads the `<name>` after `\g`. */
static int64_t template_group(py_context *cx, py_regex *regex, py_ref template, int64_t *at) {
    int64_t start = *at + 1, stop = start, size = PY_LENGTH(template), number;
    py_ref name;
    if (*at == size || py_char(template, *at) != '<')
        return py_re_error(cx, template, *at, "missing <", 0, 0);
    while (stop < size && py_char(template, stop) != '>') stop++;
    if (stop == start) return py_re_error(cx, template, start, "missing group name", 0, 0);
    if (stop == size) return py_re_error(cx, template, start, "missing >, unterminated name", 0, 0);
    *at = stop + 1;
    if (*at == size - 1 && py_char(template, *at) == '\\') /* CPython reads ahead, and finds this first. */
        return py_re_error(cx, template, *at, "bad escape (end of pattern)", 0, 0);
    if ((number = py_re_number(template, start, stop)) > regex->syntax.count)
        return py_re_error(cx, template, start, "invalid group reference %", start, stop);
    if (number >= 0 || (number = py_re_named(&regex->syntax, template, start, stop))) return number;
    if (!(name = py_str_part(cx, template, start, stop))) return 0;
    if (py_text_isidentifier(name))
        py_raise_about(cx, &py_IndexError, "unknown group name ", py_of(name), "");
    else
        py_re_error(cx, template, start, "bad character in group name '%'", start, stop);
    return py_release(cx, name), 0;
}

static uint32_t digit_at(py_ref text, int64_t at) {
    return at < PY_LENGTH(text) ? py_digit_value(py_char(text, at)) : 36;
}

/* Reads what follows a backslash: a character, or the complement of a group's number. */
static int64_t template_escape(py_context *cx, py_regex *regex, py_ref template, int64_t *at) {
    int64_t start = *at - 1, value = digit_at(template, *at);
    uint32_t letter;
    if (*at == PY_LENGTH(template))
        return py_re_error(cx, template, start, "bad escape (end of pattern)", 0, 0);
    if ((letter = py_char(template, (*at)++)) == 'g') return ~template_group(cx, regex, template, at);
    if (!value || (value < 8 && digit_at(template, *at) < 8 && digit_at(template, *at + 1) < 8)) {
        while (*at < start + 4 && digit_at(template, *at) < 8)
            value = value * 8 + digit_at(template, (*at)++);
        if (value < 256) return value;
        return py_re_error(cx, template, start, "octal escape value % outside of range 0-0o377", start, *at);
    }
    if (value < 10) {
        if (digit_at(template, *at) < 10) value = value * 10 + digit_at(template, (*at)++);
        if (value <= regex->syntax.count) return ~value;
        return py_re_error(cx, template, start + 1, "invalid group reference %", start + 1, *at);
    }
    if (py_re_control(letter)) return py_re_control(letter);
    if (value < 36) return py_re_error(cx, template, start, "bad escape %", start, *at);
    return *at -= letter != '\\', '\\';
}

/* With no spans, it only checks the template. */
static void expand(py_builder *out, py_regex *regex, py_ref template, py_ref text, const int64_t *spans) {
    if (spans && template->type != text->type)
        py_raise(out->cx, &py_TypeError, "expected %s instance, %s found", text->type->name,
                 template->type->name);
    for (int64_t at = 0; at < PY_LENGTH(template) && !out->cx->error;) {
        int64_t item = py_char(template, at++);
        if (item == '\\') item = template_escape(out->cx, regex, template, &at);
        if (spans && item >= 0) py_put(out, (uint32_t)item);
        if (spans && item < 0 && spans[2 * ~item] >= 0)
            py_put_part(out, text, spans[2 * ~item], spans[2 * ~item + 1]);
    }
}

py_ref py_regex_expand(py_context *cx, py_ref code, py_value template, py_value text, py_ref spans) {
    py_builder out;
    if (!text_of(cx, template)) return NULL;
    py_build(cx, &out);
    expand(&out, REGEX(code), template.slot.o, text.slot.o, &PY_SLOTS(spans)->i);
    return cx->error ? py_abandon(&out) : py_built_as(&out, text.type);
}

py_ref py_regex_sub(py_context *cx, py_ref code, py_value template, py_value given, int64_t most,
                    py_ref made) {
    py_ref text = text_of(cx, template) ? text_of(cx, given) : NULL;
    int64_t done = 0, count = 0;
    py_builder out;
    py_scanner s;
    if (!text) return NULL;
    py_build(cx, &out);
    expand(&out, REGEX(code), template.slot.o, text, NULL);
    if (cx->error) return py_abandon(&out);
    py_scan_begin(cx, &s, REGEX(code), text, PY_LENGTH(text), PY_RE_SEARCH, false);
    for (bool found = most >= 0 && py_scan(&s, 0, false); found; found = ++count != most && scan_on(&s)) {
        py_put_part(&out, text, done, s.spans[0]);
        expand(&out, REGEX(code), template.slot.o, text, s.spans);
        done = s.spans[1];
    }
    py_scan_end(&s);
    if (made && !cx->error) py_list_push(cx, made, PY_I(count));
    if (cx->error) return py_abandon(&out);
    if (!count) return py_abandon(&out), py_retain(text);
    py_put_part(&out, text, done, PY_LENGTH(text));
    return py_built_as(&out, text->type);
}

py_ref py_regex_escape(py_context *cx, py_ref text) {
    py_builder out;
    py_build(cx, &out);
    for (int64_t at = 0; at < PY_LENGTH(text); at++) {
        uint32_t code = py_char(text, at);
        if (code && code < 128 && strchr("()[]{}?*+-|^$\\.&~# \t\n\r\v\f", (int)code)) py_put(&out, '\\');
        py_put(&out, code);
    }
    return py_built_as(&out, text->type);
}
