#include <math.h>

#include "builder.h"

typedef struct formatter {
    py_builder out;
    py_ref text;
    int64_t at;
    py_value values;
    int64_t used, count;
    bool bytes, spread; /* The values are a tuple's items. */
} formatter;

#define FAIL(type, ...) (py_raise(self->out.cx, &py_##type, __VA_ARGS__), false)

static uint32_t peek(formatter *self) {
    return self->at < PY_LENGTH(self->text) ? py_char(self->text, self->at) : 0;
}

static bool take(formatter *self, uint32_t code) { return peek(self) == code && ++self->at; }

static bool is_integer(py_value value) { return value.type->kind == PY_INT || value.type->kind == PY_BOOL; }

static bool next_value(formatter *self, py_value *value) {
    if (self->used == self->count) return FAIL(TypeError, "not enough arguments for format string");
    *value = self->spread ? py_item(self->values.slot.o, self->used) : self->values;
    return self->used++, true;
}

/* Reads what follows `%(`, and makes its value the only one. */
static bool look_up(formatter *self, py_value mapping) {
    py_context *cx = self->out.cx;
    int64_t start = self->at;
    py_pair *pair;
    py_ref key;
    if (mapping.type->kind != PY_DICT) return FAIL(TypeError, "format requires a mapping");
    for (int depth = 1; depth; self->at++) {
        if (self->at == PY_LENGTH(self->text)) return FAIL(ValueError, "incomplete format key");
        depth += (peek(self) == '(') - (peek(self) == ')');
    }
    if (!(key = py_str_part(cx, self->text, start, self->at - 1))) return false;
    pair = py_dict_find(cx, mapping.slot.o, py_of_object(key));
    if (pair)
        self->values = py_held(mapping.slot.o, pair);
    else if (!strcmp(mapping.type->name, "Counter"))
        self->values = py_of_int(0);
    else if (!cx->error)
        py_raise_with(cx, &py_KeyError, py_of_object(key));
    self->used = 0, self->count = 1;
    return py_release(cx, key), !cx->error;
}

static bool read_count(formatter *self, int64_t *count, int64_t most, const char *name) {
    py_value value;
    if (take(self, '*')) {
        if (!next_value(self, &value)) return false;
        if (!is_integer(value)) return FAIL(TypeError, "* wants int");
        if (value.slot.i > most || value.slot.i < -most - 1) return FAIL(OverflowError, "%s too big", name);
        return *count = value.slot.i, true;
    }
    *count = 0;
    for (uint32_t digit; (digit = peek(self) - '0') < 10; self->at++) {
        if (*count > (most - digit) / 10) return FAIL(ValueError, "%s too big", name);
        *count = *count * 10 + digit;
    }
    return true;
}

static bool read_style(formatter *self, py_style *style, bool *zeros) {
    for (;;) {
        if (take(self, '-'))
            style->align = '<';
        else if (take(self, '+'))
            style->sign = '+';
        else if (take(self, ' '))
            style->sign = style->sign ? style->sign : ' ';
        else if (take(self, '#'))
            style->alternate = true;
        else if (take(self, '0'))
            *zeros = true;
        else
            break;
    }
    if (!read_count(self, &style->width, INT64_MAX, "width")) return false;
    if (style->width < 0) style->align = '<', style->width = style->width == INT64_MIN ? 0 : -style->width;
    if (take(self, '.')) {
        if (!read_count(self, &style->precision, INT32_MAX, "precision")) return false;
        if (style->precision < 0) style->precision = 0;
    }
    if (peek(self) == 'h' || peek(self) == 'l' || peek(self) == 'L') self->at++;
    if (self->at == PY_LENGTH(self->text)) return FAIL(ValueError, "incomplete format");
    style->type = py_char(self->text, self->at++);
    return true;
}

/* Takes over `text`. */
static bool put_text(formatter *self, py_ref text, const py_style *style) {
    if (text) py_put_padded(&self->out, text, style);
    return py_release(self->out.cx, text), text != NULL;
}

static bool put_character(formatter *self, py_value value, py_style *style) {
    style->precision = -1;
    if (value.type == self->text->type && PY_LENGTH(value.slot.o) == 1)
        return put_text(self, py_retain(value.slot.o), style);
    if (!is_integer(value))
        return FAIL(TypeError, "%%c requires %s",
                    self->bytes ? "an integer in range(256) or a single byte" : "int or char");
    if (value.slot.i < 0 || value.slot.i > (self->bytes ? 255 : PY_LAST_CODE))
        return FAIL(OverflowError, "%%c arg not in range(%s)", self->bytes ? "256" : "0x110000");
    return put_text(self, py_str_of_char(self->out.cx, (uint32_t)value.slot.i), style);
}

static bool put_whole(formatter *self, py_value value, const py_style *style) {
    bool decimal = style->type == 'd' || style->type == 'i' || style->type == 'u';
    double real = value.slot.f;
    if (is_integer(value)) return py_put_integer(&self->out, value.slot.i, style), true;
    if (!decimal || value.type->kind != PY_FLOAT)
        return FAIL(TypeError, "%%%c format: %s is required, not %s", (int)style->type,
                    decimal ? "a real number" : "an integer", value.type->name);
    if (isnan(real)) return FAIL(ValueError, "cannot convert float NaN to integer");
    if (isinf(real)) return FAIL(OverflowError, "cannot convert float infinity to integer");
    if (fabs(real) >= 0x1p63) return py_overflow(self->out.cx), false;
    return py_put_integer(&self->out, (int64_t)real, style), true;
}

static bool put_value(formatter *self, py_value value, py_style *style, bool zeros) {
    py_context *cx = self->out.cx;
    uint32_t type = style->type;
    if (type == 'a' || (type == 'r' && self->bytes)) return put_text(self, py_ascii(cx, value), style);
    if (type == 'r') return put_text(self, py_repr(cx, value), style);
    if (type != 's') value = py_underlying(value);
    if (self->bytes && (type == 's' || type == 'b')) {
        if (value.type == &py_bytes_type) return put_text(self, py_retain(value.slot.o), style);
        return FAIL(TypeError,
                    "%%b requires a bytes-like object, or an object that implements __bytes__, not '%s'",
                    value.type->name);
    }
    if (type == 's') return put_text(self, py_to_str(cx, value), style);
    if (type == 'c') return put_character(self, value, style);
    if (!type || type > 127 || !strchr("diuoxXeEfFgG", (int)type))
        return FAIL(ValueError, "unsupported format character '%c' (0x%x) at index %lld",
                    type >= 31 && type < 127 ? (int)type : '?', (unsigned)type, (long long)self->at - 1);
    if (zeros && style->align != '<') style->fill = '0', style->align = '=';
    if (strchr("diuoxX", (int)type)) return put_whole(self, value, style);
    if (py_is_ref(value.type))
        return FAIL(TypeError, "%s, not %s", self->bytes ? "float argument required" : "must be real number",
                    value.type->name);
    return py_put_float(&self->out, is_integer(value) ? (double)value.slot.i : value.slot.f, style), true;
}

static bool put_field(formatter *self, py_value given) {
    py_style style = PY_PLAIN_STYLE;
    bool zeros = false, done;
    py_value value;
    style.align = '>';
    if (take(self, '%')) return py_put(&self->out, '%'), true;
    if (take(self, '(') && !look_up(self, given)) return false;
    if (!read_style(self, &style, &zeros) || !next_value(self, &value)) return false;
    py_retain_slot(value.type, value.slot);
    done = put_value(self, value, &style, zeros);
    return py_release_slot(self->out.cx, value.type, value.slot), done && !self->out.failed;
}

py_ref py_percent(py_context *cx, py_ref text, py_value values) {
    py_kind kind = values.type->kind;
    formatter self;
    bool subscripted;
    self.text = text, self.values = values, self.at = self.used = 0;
    self.bytes = text->type == &py_bytes_type, self.spread = kind == PY_TUPLE || kind == PY_SEQUENCE;
    self.count = self.spread ? py_size(values.slot.o) : 1;
    py_build(cx, &self.out);
    while (self.at < PY_LENGTH(text)) {
        uint32_t code = py_char(text, self.at++);
        if (code != '%')
            py_put(&self.out, code);
        else if (!put_field(&self, values))
            return py_abandon(&self.out);
    }
    /* Whatever could be a mapping need not be used. */
    subscripted = kind == PY_DICT || kind == PY_LIST || kind == PY_ARRAY || (kind == PY_BYTES && !self.bytes);
    if (self.used == self.count || subscripted) return py_built_as(&self.out, text->type);
    py_raise(cx, &py_TypeError, "not all arguments converted during %s formatting",
             self.bytes ? "bytes" : "string");
    return py_abandon(&self.out);
}
