#include "regex_syntax.h"

#include "characters.h"
#include "digits.h"
#include "python_table.h"
#include "regex_sets.h"

#include <stdio.h>
#include <stdlib.h>

enum { END = PY_LAST_CODE + 1, MOST_REPEATS = 65535, KINDS = PY_RE_ASCII | PY_RE_UNICODE | PY_RE_LOCALE };
#define ENDLESS (INT64_C(1) << 40)

typedef struct parser {
    py_context *cx;
    py_re_syntax *syntax;
    py_ref source;
    py_builder *out;
    int64_t at, flags, depth;
    int64_t stated;          /* The flags that it was given, and those at its start. */
    int64_t behind;          /* The first group of the lookbehind that it is in, or zero. */
    int64_t asked, asked_at; /* The last group that a condition names. */
} parser;

/* What a part of a pattern matches. */
typedef struct piece {
    enum { NOTHING, ANCHOR, ITEM, REPEAT } kind;
    int64_t least, most;
    bool reluctant; /* It may try matching nothing before it tries matching something. */
    bool captures;
} piece;

static const piece nothing = {NOTHING, 0, 0, false, false}, anchor = {ANCHOR, 0, 0, false, false},
                   character = {ITEM, 1, 1, false, false};

bool py_re_error(py_context *cx, py_ref text, int64_t at, const char *message, int64_t start, int64_t stop) {
    int64_t line = 1, column = 1;
    char place[96];
    py_builder out;
    if (cx->error) return false;
    py_build(cx, &out);
    for (; *message; message++)
        *message == '%' ? py_put_part(&out, text, start, stop) : py_put(&out, (uint8_t)*message);
    for (int64_t i = 0; i < at; i++) py_char(text, i) == '\n' ? line++, column = 1 : column++;
    snprintf(place, sizeof place, " at position %lld", (long long)at);
    if (at >= 0) py_put_ascii(&out, place);
    snprintf(place, sizeof place, " (line %lld, column %lld)", (long long)line, (long long)column);
    if (at >= 0 && py_str_contains(text, (py_ref)&py_latin1['\n'])) py_put_ascii(&out, place);
    return py_raise_text(cx, &py_PatternError, py_built(&out));
}

bool py_re_refuse(py_context *cx, py_ref source, const char *why) {
    py_ref start = py_str_part(cx, source, 0, PY_LENGTH(source) < 200 ? PY_LENGTH(source) : 200);
    if (start) py_raise_about(cx, &py_NotImplementedError, "compiled code cannot match ", py_of(start), why);
    return py_release(cx, start), false;
}

uint32_t py_re_control(uint32_t letter) {
    static const char letters[] = "abtnvfr";
    const char *found = letter && letter < 128 ? strchr(letters, (int)letter) : NULL;
    return found ? (uint32_t)(found - letters) + 7 : 0;
}

int64_t py_re_number(py_ref text, int64_t start, int64_t stop) {
    int64_t value = start < stop ? 0 : -1;
    for (; start < stop; start++) {
        if (py_char(text, start) - '0' > 9) return -1;
        if (value < ENDLESS) value = value * 10 + py_char(text, start) - '0';
    }
    return value;
}

int64_t py_re_named(const py_re_syntax *syntax, py_ref text, int64_t start, int64_t stop) {
    for (int64_t number = 1; start < stop && number <= syntax->count; number++) {
        const py_re_group *group = &syntax->groups[number];
        int64_t same = 0;
        if (group->name_size != stop - start) continue;
        while (start + same < stop &&
               py_char(text, start + same) == py_char(syntax->source, group->name + same))
            same++;
        if (start + same == stop) return number;
    }
    return 0;
}

/* After an error nothing is left to read, so every loop ends. */
static uint32_t peek(parser *p) {
    return p->at < PY_LENGTH(p->source) && !p->cx->error ? py_char(p->source, p->at) : END;
}

static uint32_t take(parser *p) {
    uint32_t code = peek(p);
    return p->at += code != END, code;
}

static bool skip(parser *p, uint32_t code) { return peek(p) == code && ++p->at; }

static bool among(uint32_t code, const char *letters) {
    return code && code < 128 && strchr(letters, (int)code);
}

/* `%` is what has been read since `at`. */
static piece fail(parser *p, int64_t at, const char *message) {
    return py_re_error(p->cx, p->source, at, message, at, p->at), nothing;
}

static piece refuse(parser *p, const char *why) {
    if (!p->cx->error) py_re_refuse(p->cx, p->source, why);
    return nothing;
}

static void put(parser *p, const char *text) { py_put_ascii(p->out, text); }

static void put_number(parser *p, const char *before, int64_t number, const char *after) {
    char digits[24] = {0};
    put(p, before), put(p, py_integer_digits(digits + 23, (uint64_t)number, 10, false)), put(p, after);
}

static int64_t limited(int64_t length) { return length < ENDLESS ? length : ENDLESS; }

/* Reads past the next `last` that is not escaped. */
static bool skip_to(parser *p, uint32_t last) {
    uint32_t code;
    while ((code = take(p)) != last && code != END)
        if (code == '\\' && take(p) == END) fail(p, p->at - 1, "bad escape (end of pattern)");
    return code == last;
}

static uint32_t digits(parser *p, uint32_t value, uint32_t base, int most) {
    while (most-- && py_digit_value(peek(p)) < base) value = value * base + py_digit_value(take(p));
    return value;
}

/* The character of an escape, whose letter has been read. */
static uint32_t escaped(parser *p, uint32_t letter) {
    int64_t start = p->at - 2;
    bool text = p->source->type == &py_str_type;
    int size = letter == 'x' ? 2 : !text ? 0 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    uint32_t code = py_re_control(letter);
    if (code) return code;
    if (letter == END) return fail(p, p->at - 1, "bad escape (end of pattern)"), 0;
    if (size) {
        code = digits(p, 0, 16, size);
        if (p->at - start != size + 2) fail(p, start, "incomplete escape %");
        return code > PY_LAST_CODE ? fail(p, start, "bad escape %"), 0 : code;
    }
    if (letter - '0' < 8) {
        if ((code = digits(p, letter - '0', 8, 2)) > 255)
            fail(p, start, "octal escape value % outside of range 0-0o377");
        return code;
    }
    if (letter == 'N' && text && peek(p) == '{') refuse(p, ": write \\N{...} as \\uXXXX or as the character");
    if (py_digit_value(letter) < 36) fail(p, start, "bad escape %");
    return letter;
}

static __attribute__((noinline)) piece one(parser *p, uint32_t code, bool category) {
    py_re_set set;
    bool negated = category && !(code & 32);
    py_re_set_begin(p->cx, &set, p->flags, p->syntax->wide);
    category ? py_re_set_category(&set, code | 32) : py_re_set_range(&set, code, code);
    py_re_set_end(&set, negated, p->out);
    return character;
}

/* A character, or END for a category, which it adds. */
static uint32_t set_member(parser *p, py_re_set *set, int64_t start) {
    uint32_t code = take(p);
    if (code == END) fail(p, start, "unterminated character set");
    if (code != '\\') return code;
    if (!among(code = take(p), "dDsSwW")) return escaped(p, code);
    return py_re_set_category(set, code), END;
}

static __attribute__((noinline)) piece set_of(parser *p) {
    int64_t start = p->at - 1;
    bool negated = skip(p, '^');
    py_re_set set;
    py_re_set_begin(p->cx, &set, p->flags, p->syntax->wide);
    do {
        int64_t at = p->at;
        uint32_t first = set_member(p, &set, start), last = first;
        if (skip(p, '-')) {
            if (peek(p) == ']')
                py_re_set_range(&set, '-', '-');
            else if ((last = set_member(p, &set, start)) == END || last < first)
                fail(p, at, "bad character range %");
        }
        if (last != END) py_re_set_range(&set, first, last);
    } while (!p->cx->error && !skip(p, ']'));
    py_re_set_end(&set, negated, p->out);
    return character;
}

static piece boundary(parser *p, bool wanted) {
    if (!wanted && PYTHON_MINOR < 14) put(p, "(?!\\A\\z)");
    /* PCRE2's releases differ about the wide characters of a word, and it cannot change mode in a pattern. */
    if (!((p->flags ^ p->syntax->flags) & PY_RE_UNICODE) && !(p->syntax->wide && (p->flags & PY_RE_UNICODE)))
        return put(p, wanted ? "\\b" : "\\B"), anchor;
    put(p, "(?:(?<="), one(p, 'w', true), put(p, wanted ? ")(?!" : ")(?="), one(p, 'w', true);
    put(p, ")|(?<!"), one(p, 'w', true), put(p, wanted ? ")(?=" : ")(?!"), one(p, 'w', true);
    return put(p, "))"), anchor;
}

static bool may_refer(parser *p, int64_t number, int64_t at) {
    if (number > p->syntax->count || p->syntax->groups[number].least < 0)
        fail(p, at, "cannot refer to an open group");
    if (p->behind && number >= p->behind)
        fail(p, p->at, "cannot refer to group defined in the same lookbehind subpattern");
    return !p->cx->error;
}

static piece reference(parser *p, int64_t number, int64_t at) {
    if (!may_refer(p, number, at)) return nothing;
    put_number(p, p->flags & PY_RE_IGNORECASE ? "(?i:\\g{" : "(?:\\g{", number, "})");
    return (piece){ITEM, p->syntax->groups[number].least, p->syntax->groups[number].most, false, false};
}

static piece escape(parser *p) {
    int64_t start = p->at - 1, number;
    uint32_t letter = take(p);
    if (among(letter, "dDsSwW")) return one(p, letter, true);
    if (among(letter, "bB")) return boundary(p, letter == 'b');
    if (among(letter, PYTHON_MINOR < 14 ? "AZ" : "AZz")) return put(p, letter == 'A' ? "\\A" : "\\z"), anchor;
    if (letter - '1' < 9) {
        digits(p, 0, 8, 2);
        bool octal = letter < '8' && p->at == start + 4;
        p->at = start + 2;
        if (!octal) {
            if ((number = digits(p, letter - '0', 10, 1)) <= p->syntax->count)
                return reference(p, number, start);
            return fail(p, start + 1, "invalid group reference %");
        }
    }
    return one(p, escaped(p, letter), false);
}

static piece alternatives(parser *p, int most);

/* Reads a name and `last`, and gives where the name stops. */
static int64_t name(parser *p, uint32_t last, bool or_number) {
    int64_t start = p->at;
    bool ended = skip_to(p, last), fits = true;
    int64_t stop = p->at - ended;
    if (stop == start) fail(p, start, "missing group name");
    if (!ended) fail(p, start, last == '>' ? "missing >, unterminated name" : "missing ), unterminated name");
    for (int64_t at = start; at < stop; at++)
        fits &= !!(py_character_at(p->source, at)->flags & (at == start ? PY_NAME_START : PY_NAME_PART));
    if (!fits && !(or_number && py_re_number(p->source, start, stop) >= 0))
        py_re_error(p->cx, p->source, start, "bad character in group name '%'", start, stop);
    return stop;
}

/* Reads up to `)`. */
static int64_t named_group(parser *p, bool or_number) {
    int64_t start = p->at, stop = name(p, ')', or_number), number = py_re_number(p->source, start, stop);
    if (!number) fail(p, start, "bad group number");
    if (number < 0 && !(number = py_re_named(p->syntax, p->source, start, stop)))
        py_re_error(p->cx, p->source, start, "unknown group name '%'", start, stop);
    return number;
}

static piece enclosed(parser *p, int64_t start, const char *before, const char *after, int most) {
    piece found;
    if (PY_TOO_DEEP(p->cx)) return nothing;
    put(p, before), p->depth++;
    found = alternatives(p, most);
    put(p, after), p->depth--;
    if (!skip(p, ')')) fail(p, start, "missing ), unterminated subpattern");
    return found;
}

static piece capture(parser *p, int64_t start, int64_t name_start, int64_t name_stop) {
    py_re_syntax *syntax = p->syntax;
    int64_t number = syntax->count + 1;
    py_re_group *groups = realloc(syntax->groups, (size_t)(number + 1) * sizeof *groups);
    piece found;
    if (!groups) return py_no_memory(p->cx), nothing;
    syntax->groups = groups;
    if (py_re_named(syntax, p->source, name_start, name_stop))
        py_re_error(p->cx, p->source, name_start, "redefinition of group name '%'", name_start, name_stop);
    groups[syntax->count = number] = (py_re_group){name_start, name_stop - name_start, -1, 0};
    found = enclosed(p, start, syntax->marked ? "((?:" : "(", ")", 0);
    if (syntax->marked) put_number(p, "(*:", number, "))");
    syntax->groups[number].least = found.least, syntax->groups[number].most = found.most;
    return found.captures = true, found;
}

static piece look(parser *p, int64_t start, const char *opening, bool behind) {
    int64_t outer = p->behind;
    piece found;
    if (behind && !outer) p->behind = p->syntax->count + 1;
    found = enclosed(p, start, opening, "))", 0);
    p->behind = outer;
    if (behind && found.least != found.most)
        py_re_error(p->cx, p->source, -1, "look-behind requires fixed-width pattern", 0, 0);
    return (piece){ITEM, 0, 0, false, found.captures};
}

static piece condition(parser *p, int64_t start) {
    int64_t at = p->at, number = named_group(p, true);
    if (p->cx->error || (p->behind && !may_refer(p, number, p->at))) return nothing;
    if (number > p->asked) p->asked = number, p->asked_at = at;
    if (number <= p->syntax->count && p->syntax->groups[number].least < 0)
        return refuse(p, ": a condition is inside the group that it asks about");
    put_number(p, "(?(", number, ")");
    return enclosed(p, start, "", ")", 2);
}

static int64_t flag_letters(parser *p) {
    static const char letters[] = "iLmsux a";
    int64_t found = 0;
    while (among(peek(p), "iLmsuxa")) found |= 2 << (strchr(letters, (int)take(p)) - letters);
    return found;
}

static piece with_flags(parser *p, int64_t start, bool first) {
    int64_t outer = p->flags, added = flag_letters(p), removed = 0, kind = added & KINDS;
    piece found;
    if (!added && peek(p) != '-') return take(p), fail(p, start + 1, "unknown extension %");
    if (kind & (p->source->type == &py_str_type ? PY_RE_LOCALE : PY_RE_UNICODE) || kind & (kind - 1))
        return fail(p, p->at, "bad inline flags: 'a', 'u' or 'L' does not suit this pattern");
    if (kind & PY_RE_LOCALE) return refuse(p, ": it has no locales, so leave out (?L)");
    p->flags = (kind ? outer & ~KINDS : outer) | added;
    if (skip(p, ')')) {
        p->syntax->flags = p->flags, p->stated |= added;
        return first ? nothing : fail(p, start, "global flags not at the start of the expression");
    }
    if (skip(p, '-') && !(removed = flag_letters(p))) return fail(p, p->at, "missing flag");
    if (!skip(p, ':')) return fail(p, p->at, removed ? "missing :" : "missing -, : or )");
    if (removed & (KINDS | added)) return fail(p, p->at - 1, "bad inline flags: that cannot be turned off");
    p->flags &= ~removed;
    found = enclosed(p, start, "(?:", ")", 0);
    return p->flags = outer, found;
}

static piece group(parser *p, bool first) {
    int64_t start = p->at - 1, at = start + 4;
    if (!skip(p, '?')) return capture(p, start, 0, 0);
    if (skip(p, ':')) return enclosed(p, start, "(?:", ")", 0);
    if (skip(p, '>')) return p->syntax->atomic = true, enclosed(p, start, "(?>", ")", 0);
    if (skip(p, '=')) return look(p, start, "(?:(?=", false);
    if (skip(p, '!')) return look(p, start, "(?:(?!", false);
    if (skip(p, '(')) return condition(p, start);
    if (skip(p, '#')) return skip_to(p, ')') ? nothing : fail(p, start, "missing ), unterminated comment");
    if (skip(p, '<')) {
        if (skip(p, '=')) return look(p, start, "(?:(?<=", true);
        if (skip(p, '!')) return look(p, start, "(?:(?<!", true);
    } else if (skip(p, 'P')) {
        if (skip(p, '<')) return capture(p, start, at, name(p, '>', false));
        if (skip(p, '=')) {
            int64_t number = named_group(p, false);
            return p->cx->error ? nothing : reference(p, number, at);
        }
    } else if (peek(p) != END) {
        return with_flags(p, start, first);
    }
    return take(p) == END ? fail(p, p->at, "unexpected end of pattern")
                          : fail(p, start + 1, "unknown extension %");
}

static int64_t count(parser *p, int64_t otherwise) {
    int64_t start = p->at, value;
    while (peek(p) - '0' < 10) p->at++;
    value = py_re_number(p->source, start, p->at);
    return value < 0 ? otherwise : value < UINT32_MAX ? value : UINT32_MAX;
}

/* Whether `code` starts a repeat, which it then reads. */
static bool bounds(parser *p, uint32_t code, int64_t *least, int64_t *most) {
    int64_t start = p->at;
    *least = code == '+', *most = code == '?' ? 1 : ENDLESS;
    if (code != '{' || peek(p) == '}') return among(code, "*+?");
    *least = count(p, 0), *most = skip(p, ',') ? count(p, ENDLESS) : *least;
    if (!skip(p, '}')) return p->at = start, false;
    if (*least == UINT32_MAX || *most == UINT32_MAX)
        py_raise(p->cx, &py_OverflowError, "the repetition number is too large");
    if (*most < *least) fail(p, start, "min repeat greater than max repeat");
    return true;
}

static int64_t times(int64_t length, int64_t repeats) {
    return length && repeats > ENDLESS / length ? ENDLESS : length * repeats;
}

static piece repeated(parser *p, piece item, int64_t start, int64_t least, int64_t most) {
    bool lazy = skip(p, '?');
    if (item.kind != ITEM)
        return fail(p, start, item.kind == REPEAT ? "multiple repeat" : "nothing to repeat");
    if ((most == ENDLESS ? least : most) > MOST_REPEATS) return refuse(p, ": a count is above 65535");
    /* The two engines go on differently from a turn that matches nothing. */
    if (item.reluctant && !item.least && most > 1 && most > least &&
        (most != ENDLESS || (least && item.captures)))
        return refuse(p,
                      ": a repeated group prefers to match nothing, so make it match at least one character");
    p->syntax->atomic |= peek(p) == '+' && py_char(p->source, start - 1) == ')';
    put_number(p, "{", least, ",");
    most == ENDLESS ? put(p, "}") : put_number(p, "", most, "}");
    put(p, lazy ? "?" : skip(p, '+') ? "+" : "");
    return (piece){REPEAT, times(item.least, least), times(item.most, most),
                   item.reluctant || (lazy && most > least), item.captures};
}

static piece item(parser *p, uint32_t code, bool first) {
    switch (code) {
    case '\\': return escape(p);
    case '[': return set_of(p);
    case '(': return group(p, first);
    case '.': return put(p, p->flags & PY_RE_DOTALL ? "." : "\\N"), character;
    case '^': return put(p, p->flags & PY_RE_MULTILINE ? "^" : "\\A"), anchor;
    case '$': return put(p, p->flags & PY_RE_MULTILINE ? "$" : "\\Z"), anchor;
    default: return one(p, code, false);
    }
}

static piece joined(piece a, piece b) {
    return (piece){ITEM, limited(a.least + b.least), limited(a.most + b.most), a.reluctant || b.reluctant,
                   a.captures || b.captures};
}

static piece sequence(parser *p, bool first) {
    piece before = nothing, last = nothing, next;
    while (peek(p) != END && !among(peek(p), "|)")) {
        int64_t start = p->at, least, most;
        uint32_t code = take(p);
        if (p->flags & PY_RE_VERBOSE && among(code, "# \t\n\r\v\f")) {
            if (code == '#') skip_to(p, '\n');
        } else if (bounds(p, code, &least, &most)) {
            last = repeated(p, last, start, least, most);
        } else if ((next = item(p, code, first && last.kind == NOTHING)).kind != NOTHING) {
            before = joined(before, last), last = next;
        }
    }
    return joined(before, last);
}

/* `most` is two for the branches of a condition, and otherwise zero. */
static piece alternatives(parser *p, int most) {
    piece all = sequence(p, !p->depth);
    int found = 1;
    for (; skip(p, '|'); found++) {
        piece next;
        if (found == most) return fail(p, p->at - 1, "conditional backref with more than two branches");
        put(p, "|"), next = sequence(p, false);
        all.reluctant |= next.reluctant || (!all.least && next.most), all.captures |= next.captures;
        if (next.least < all.least) all.least = next.least;
        if (next.most > all.most) all.most = next.most;
    }
    if (found < most) all.least = 0;
    return all;
}

bool py_re_translate(py_context *cx, py_re_syntax *syntax) {
    bool text = syntax->source->type == &py_str_type;
    int64_t given = syntax->flags;
    parser p = {.cx = cx, .syntax = syntax, .source = syntax->source, .out = syntax->out};
    syntax->groups = NULL, syntax->count = 0;
    p.flags = syntax->flags |= text && !(given & PY_RE_ASCII) ? PY_RE_UNICODE : 0;
    alternatives(&p, 0);
    given |= p.stated;
    if (cx->error) return false;
    if (given & (text ? PY_RE_LOCALE : PY_RE_UNICODE))
        return py_raise(cx, &py_ValueError, "cannot use %s pattern",
                        text ? "LOCALE flag with a str" : "UNICODE flag with a bytes");
    if (given & PY_RE_ASCII && given & PY_RE_UNICODE)
        return py_raise(cx, &py_ValueError, "ASCII and UNICODE flags are incompatible");
    if (peek(&p) != END) fail(&p, p.at, "unbalanced parenthesis");
    if (p.asked > syntax->count) fail(&p, p.asked_at, "invalid group reference");
    if (given & PY_RE_LOCALE) refuse(&p, ": it has no locales, so leave out re.LOCALE");
    return !cx->error;
}
