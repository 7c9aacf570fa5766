#include "regex_engine.h"

#include <stdlib.h>

#if !__has_include(<pcre2.h>)
#error                                                                                                       \
    "code that uses `re` needs PCRE2: install libpcre2-dev (Debian), pcre2-devel (Fedora) or pcre2 (Homebrew)"
#endif
#define PCRE2_CODE_UNIT_WIDTH 0
#include <pcre2.h>

/* PCRE2_UNSET is then -1 among the spans. */
typedef char offsets_have_64_bits[sizeof(PCRE2_SIZE) == sizeof(int64_t) ? 1 : -1];

#define FIRST_STACK ((size_t)1 << 20)
#define LAST_STACK ((size_t)1 << 35)

static void free_code(void *code, bool wide) { wide ? pcre2_code_free_32(code) : pcre2_code_free_8(code); }

/* Null with no error if it is too large for the 8-bit library. */
static void *compile(py_context *cx, py_re_syntax *syntax, int mode) {
    uint32_t options = PCRE2_MULTILINE | PCRE2_DOTALL | PCRE2_ALT_CIRCUMFLEX | (mode ? PCRE2_ANCHORED : 0);
    char why[256] = ": PCRE2 says that ";
    py_builder out;
    PCRE2_SIZE at;
    int status = 0;
    void *code = NULL;
    py_build(cx, syntax->out = &out);
    py_put_ascii(&out, "(*LF)(?:");
    py_re_translate(cx, syntax);
    if (cx->error) return py_abandon(&out);
    py_put_ascii(&out, mode == PY_RE_FULLMATCH ? ")\\z" : ")");
    if (syntax->flags & PY_RE_UNICODE) options |= PCRE2_UCP;
    /* With these two, PCRE2 10.42 gives wrong answers in and around such a group. */
    if (syntax->atomic) options |= PCRE2_NO_START_OPTIMIZE | PCRE2_NO_AUTO_POSSESS;
    if (py_builder_reserve(&out, 0, syntax->wide) && !cx->error)
        code = syntax->wide
                   ? (void *)pcre2_compile_32(out.data, (size_t)out.size, options, &status, &at, NULL)
                   : (void *)pcre2_compile_8(out.data, (size_t)out.size, options, &status, &at, NULL);
    py_abandon(&out);
    if (code) {
        /* Where there is no JIT, PCRE2 interprets it. */
        syntax->wide ? pcre2_jit_compile_32(code, PCRE2_JIT_COMPLETE)
                     : pcre2_jit_compile_8(code, PCRE2_JIT_COMPLETE);
    } else if (!cx->error && (syntax->wide || status != PCRE2_ERROR_PATTERN_TOO_LARGE)) {
        pcre2_get_error_message_8(status, (uint8_t *)why + strlen(why), sizeof why - strlen(why));
        py_re_refuse(cx, syntax->source, why);
    }
    return code;
}

static void *code_for(py_context *cx, py_regex *regex, bool wide, bool marked, int mode) {
    void **place = &regex->codes[wide][marked][mode], *known = __atomic_load_n(place, __ATOMIC_ACQUIRE),
         *made;
    if (known) return known;
    py_re_syntax syntax = {regex->syntax.source, regex->given_flags, wide, marked, NULL, NULL, 0, false};
    made = compile(cx, &syntax, mode);
    free(syntax.groups);
    if (!made || __atomic_compare_exchange_n(place, &known, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return made;
    return free_code(made, wide), known;
}

py_regex *py_regex_new(py_context *cx, py_ref source, int64_t flags) {
    size_t bytes = (size_t)PY_LENGTH(source) << 2 * PY_WIDE(source), size = 0;
    py_regex *regex = calloc(1, sizeof *regex + bytes);
    void *code;
    if (!regex) return (void *)py_no_memory(cx);
    regex->users = 1, regex->given_flags = flags;
    regex->source = (py_str){{0, 0, source->type},
                             PY_LENGTH(source),
                             py_str_hash(source),
                             memcpy(regex + 1, PY_NARROW_DATA(source), bytes),
                             0,
                             PY_WIDE(source)};
    regex->syntax.source = source, regex->syntax.flags = flags;
    if ((code = regex->codes[0][0][PY_RE_SEARCH] = compile(cx, &regex->syntax, PY_RE_SEARCH)))
        pcre2_pattern_info_8(code, PCRE2_INFO_SIZE, &size);
    regex->syntax.source = &regex->source.head;
    /* The limit is 64 KiB, and this leaves room for the marks. */
    regex->large = !code || size + 16 * (size_t)regex->syntax.count > 60000;
    if (regex->large && !cx->error) code_for(cx, regex, true, false, PY_RE_SEARCH);
    return cx->error ? py_regex_drop(regex), NULL : regex;
}

void py_regex_drop(py_regex *regex) {
    if (!regex || __atomic_sub_fetch(&regex->users, 1, __ATOMIC_ACQ_REL)) return;
    for (int kind = 0; kind < 4; kind++)
        for (int mode = 0; mode < PY_RE_MODES; mode++)
            free_code(regex->codes[kind / 2][kind % 2][mode], kind / 2);
    free(regex->syntax.groups);
    free(regex);
}

py_ref py_regex_subject_of(py_context *cx, py_regex *regex, py_ref text) {
    py_ref wide;
    if (text->type != regex->source.head.type)
        return py_raise(cx, &py_TypeError, "cannot use a %s object",
                        text->type == &py_str_type ? "bytes pattern on a string-like"
                                                   : "string pattern on a bytes-like");
    if (!regex->large || PY_WIDE(text)) return py_retain(text);
    if ((wide = py_str_new(cx, text->type, PY_LENGTH(text), true))) py_str_place(wide, 0, text);
    return wide;
}

void py_scan_begin(py_context *cx, py_scanner *s, py_regex *regex, py_ref text, int64_t end, int mode,
                   bool marked) {
    uint32_t pairs = (uint32_t)regex->syntax.count + 1;
    size_t jit = 0;
    *s = (py_scanner){.cx = cx, .regex = regex, .subject = py_regex_subject_of(cx, regex, text), .end = end};
    if (!s->subject) return;
    if (!(s->code = code_for(cx, regex, PY_WIDE(s->subject), marked, mode))) {
        if (!cx->error) py_re_refuse(cx, regex->syntax.source, ": it is too large for PCRE2");
    } else if (PY_WIDE(s->subject)) {
        pcre2_pattern_info_32(s->code, PCRE2_INFO_JITSIZE, &jit);
        if ((s->data = pcre2_match_data_create_32(pairs, NULL)))
            s->spans = (const int64_t *)pcre2_get_ovector_pointer_32(s->data);
    } else {
        pcre2_pattern_info_8(s->code, PCRE2_INFO_JITSIZE, &jit);
        if ((s->data = pcre2_match_data_create_8(pairs, NULL)))
            s->spans = (const int64_t *)pcre2_get_ovector_pointer_8(s->data);
    }
    s->jit = jit;
    if (!s->data && !cx->error) py_no_memory(cx);
}

/* A match starts on the thread's stack, with PCRE2's limits. Python has none, so one that meets them runs
 * again with more. A stack takes only address space until it is used. */
static PY_COLD bool allow_more(py_scanner *s) {
    s->stack_size = s->stack_size ? s->stack_size * 32 : FIRST_STACK;
    if (s->stack_size > LAST_STACK) return false;
    if (PY_WIDE(s->subject)) {
        pcre2_jit_stack_free_32(s->stack);
        s->stack = pcre2_jit_stack_create_32(FIRST_STACK, s->stack_size, NULL);
        if (!s->context && !(s->context = pcre2_match_context_create_32(NULL))) return false;
        pcre2_set_match_limit_32(s->context, UINT32_MAX), pcre2_set_depth_limit_32(s->context, UINT32_MAX);
        pcre2_jit_stack_assign_32(s->context, NULL, s->stack);
    } else {
        pcre2_jit_stack_free_8(s->stack);
        s->stack = pcre2_jit_stack_create_8(FIRST_STACK, s->stack_size, NULL);
        if (!s->context && !(s->context = pcre2_match_context_create_8(NULL))) return false;
        pcre2_set_match_limit_8(s->context, UINT32_MAX), pcre2_set_depth_limit_8(s->context, UINT32_MAX);
        pcre2_jit_stack_assign_8(s->context, NULL, s->stack);
    }
    return s->stack || !s->jit;
}

bool py_scan(py_scanner *s, int64_t start, bool advance) {
    uint32_t options = advance ? PCRE2_NOTEMPTY_ATSTART : 0;
    size_t end = (size_t)s->end;
    if (s->cx->error || start > s->end) return false;
    for (;;) {
        int found =
            PY_WIDE(s->subject)
                ? (s->jit ? pcre2_jit_match_32 : pcre2_match_32)(s->code, PY_WIDE_DATA(s->subject), end,
                                                                 (size_t)start, options, s->data, s->context)
                : (s->jit ? pcre2_jit_match_8 : pcre2_match_8)(s->code, PY_NARROW_DATA(s->subject), end,
                                                               (size_t)start, options, s->data, s->context);
        if (found > 0 || found == PCRE2_ERROR_NOMATCH) return found > 0;
        if (found == PCRE2_ERROR_MATCHLIMIT && s->context)
            return py_raise(s->cx, &py_RuntimeError,
                            "a regular expression backtracked 2**32 times: remove a repeat within a repeat");
        if (!allow_more(s)) return py_no_memory(s->cx);
    }
}

int64_t py_scan_mark(py_scanner *s) {
    const uint32_t *wide = PY_WIDE(s->subject) ? pcre2_get_mark_32(s->data) : NULL;
    const uint8_t *narrow = PY_WIDE(s->subject) ? NULL : pcre2_get_mark_8(s->data);
    int64_t number = 0;
    while (wide && *wide) number = number * 10 + *wide++ - '0';
    while (narrow && *narrow) number = number * 10 + *narrow++ - '0';
    return number;
}

void py_scan_end(py_scanner *s) {
    if (!s->subject) return;
    if (PY_WIDE(s->subject))
        pcre2_match_data_free_32(s->data), pcre2_match_context_free_32(s->context),
            pcre2_jit_stack_free_32(s->stack);
    else
        pcre2_match_data_free_8(s->data), pcre2_match_context_free_8(s->context),
            pcre2_jit_stack_free_8(s->stack);
    py_release(s->cx, s->subject);
}
