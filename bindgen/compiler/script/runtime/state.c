#include "state.h"
#include "text.h"

enum { STATE_VERSION = 1, STATE_HEAD = 16 };
enum { TAG_NONE, TAG_FALSE, TAG_TRUE, TAG_INT, TAG_FLOAT, TAG_OBJECT };

typedef struct state_reader {
    py_context *cx;
    const py_program *program;
    const uint8_t *at, *end;
    py_ref objects; /* A list. The first is the globals. */
} state_reader;

static bool state_damaged(state_reader *r) {
    if (!r->cx->error) py_raise(r->cx, &py_ValueError, "the saved state is damaged, or is another program's");
    r->at = r->end;
    return false;
}

static uint64_t state_fixed(const uint8_t *data, int size) {
    uint64_t value = 0;
    while (size--) value = value << 8 | data[size];
    return value;
}

/* zlib's CRC-32. */
static uint32_t state_checksum(const uint8_t *data, int64_t size) {
    uint32_t table[256], sum = UINT32_MAX;
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++) table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320u : 0);
    }
    while (size--) sum = sum >> 8 ^ table[(sum ^ *data++) & 255];
    return ~sum;
}

static uint64_t state_number(state_reader *r) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && r->at < r->end; shift += 7) {
        value |= (uint64_t)(*r->at & 127) << shift;
        if (*r->at++ < 128) return value;
    }
    return state_damaged(r);
}

/* How many things follow, each of at least a byte. */
static int64_t state_count(state_reader *r) {
    uint64_t count = state_number(r);
    return count <= (uint64_t)(r->end - r->at) ? (int64_t)count : state_damaged(r);
}

static py_ref state_object(state_reader *r, uint64_t number) {
    if (number < (uint64_t)py_size(r->objects)) return PY_SLOTS(r->objects)[number].o;
    return state_damaged(r), NULL;
}

/* An owned slot. */
static bool state_value(state_reader *r, const py_type *type, py_slot *slot) {
    uint64_t tag = state_number(r), bits;
    py_value value = py_of(NULL);
    if (tag == TAG_FALSE || tag == TAG_TRUE) value = py_of_bool(tag == TAG_TRUE);
    if (tag == TAG_INT) bits = state_number(r), value = py_of_int((int64_t)(bits >> 1 ^ (0 - (bits & 1))));
    if (tag == TAG_FLOAT) {
        if (r->end - r->at < 8) return state_damaged(r);
        value = (py_value){&py_float_type, {.i = (int64_t)state_fixed(r->at, 8)}};
        r->at += 8;
    }
    if (tag > TAG_OBJECT) value = py_of(state_object(r, tag - TAG_OBJECT));
    if (r->cx->error || tag == TAG_OBJECT || !py_fits(value.type, type)) return state_damaged(r);
    *slot = py_is_ref(type) ? PY_O(py_box(r->cx, value)) : value.slot;
    return !r->cx->error;
}

static py_ref state_text(state_reader *r) {
    uint64_t wide = state_number(r);
    int64_t size = state_count(r);
    uint32_t *codes;
    py_ref text = NULL;
    if (!wide) return r->at += size, py_str_from_codes(r->cx, r->at - size, size, 1);
    if (!(codes = py_allocate(r->cx, (size_t)(size + 1) * sizeof *codes))) return NULL;
    for (int64_t i = 0; i < size; i++) {
        uint64_t code = state_number(r);
        codes[i] = code <= 0x10FFFF ? (uint32_t)code : state_damaged(r);
    }
    if (!r->cx->error) text = py_str_from_codes(r->cx, codes, size, 4);
    py_free(r->cx, codes, (size_t)(size + 1) * sizeof *codes);
    return text;
}

/* Whole if it holds no objects, and otherwise empty. */
static py_ref state_make(state_reader *r) {
    const py_type *const own[] = {&py_str_type,  &py_bytes_type, &py_list_type, &py_sequence_type,
                                  &py_json_type, &py_dict_type,  &py_set_type};
    uint64_t number = state_number(r), owned = sizeof own / sizeof *own;
    const py_type *type;
    int64_t size;
    if (number >= owned + (uint64_t)r->program->type_count) return state_damaged(r), NULL;
    type = number < owned ? own[number] : r->program->types[number - owned];
    switch (type->kind) {
    case PY_STR: return state_text(r);
    case PY_LIST:
    case PY_SEQUENCE: return py_list_new(r->cx, type, 0);
    case PY_DICT:
    case PY_SET: return py_dict_new(r->cx, type);
    case PY_TUPLE:
    case PY_RECORD: return py_record_new(r->cx, type);
    default:
        size = state_count(r), r->at += size;
        if (type->kind == PY_BYTES) return py_bytes_new(r->cx, r->at - size, size);
        return type->load ? type->load(r->cx, type, r->at - size, size) : NULL;
    }
}

static void state_fill_record(state_reader *r, py_ref record, int64_t count) {
    const py_type *type = record->type;
    int64_t previous = -1;
    if (type->kind == PY_TUPLE && count != type->count) state_damaged(r);
    for (int i = 0; count-- && !r->cx->error;) {
        int64_t slot = (int64_t)state_number(r);
        const py_type *held = NULL;
        for (int tried = 0; !held && tried < type->count; tried++, i = (i + 1) % type->count)
            if (type->fields[i].slot == slot) held = type->fields[i].type;
        if (slot < PY_ERROR_SLOTS && py_is_subclass(type, &py_BaseException))
            held = slot == PY_ERROR_ARGS ? &py_sequence_type : NULL;
        if (!held || slot <= previous)
            state_damaged(r);
        else if (state_value(r, held, &PY_FIELD(record, slot)))
            PY_RECORD_OF(record)->assigned |= UINT64_C(1) << slot % 64;
        previous = slot;
    }
}

static void state_fill(state_reader *r, py_ref object) {
    const py_type *type = object->type;
    int64_t count = state_count(r);
    py_slot key, item;
    if (type->kind == PY_RECORD || type->kind == PY_TUPLE) {
        if (PY_RECORD_OF(object)->assigned) state_damaged(r);
        state_fill_record(r, object, count);
    } else if (type->kind == PY_LIST || type->kind == PY_SEQUENCE) {
        while (count-- && state_value(r, type->item, &item) && py_list_push(r->cx, object, item)) continue;
    } else if (type->kind == PY_DICT || type->kind == PY_SET) {
        while (count-- && state_value(r, type->key, &key)) {
            if (type->kind == PY_SET) {
                py_set_add(r->cx, object, py_view(type->key, key));
            } else if (state_value(r, type->item, &item)) {
                py_dict_set(r->cx, object, py_view(type->key, key), py_view(type->item, item));
                py_release_slot(r->cx, type->item, item);
            }
            py_release_slot(r->cx, type->key, key);
        }
    } else {
        state_damaged(r);
    }
}

static void state_read(state_reader *r) {
    py_ref object = py_record_new(r->cx, r->program->globals), outer = r->cx->globals;
    int64_t count;
    if (!object || !py_list_push(r->cx, r->objects, PY_O(object))) return;
    if (state_number(r) != (uint64_t)r->program->type_count) state_damaged(r);
    for (count = state_count(r); count-- && !r->cx->error;)
        if ((object = state_make(r)))
            py_list_push(r->cx, r->objects, PY_O(object));
        else
            state_damaged(r);
    /* Lists and records are filled in order. Dicts and sets follow, since a key's hash may read any of those.
     */
    r->cx->globals = state_object(r, 0);
    for (int64_t i = 0; i < py_size(r->objects) && !r->cx->error; i++) {
        py_kind kind = (object = state_object(r, (uint64_t)i))->type->kind;
        if (kind == PY_LIST || kind == PY_SEQUENCE || kind == PY_TUPLE || kind == PY_RECORD)
            state_fill(r, object);
    }
    for (count = state_count(r); count-- && !r->cx->error;)
        if ((object = state_object(r, state_number(r)))) state_fill(r, object);
    if (r->at != r->end) state_damaged(r);
    r->cx->globals = outer;
}

py_ref py_load_objects(py_context *cx, const py_program *program, const uint8_t *data, int64_t size,
                       void (*action)(void *, py_ref), void *state) {
    state_reader r = {cx, program, data, data, NULL};
    py_ref globals = NULL;
    if (size < STATE_HEAD || memcmp(data, "BGSTATE", 8)) return state_damaged(&r), NULL;
    if (state_fixed(data + 8, 4) != STATE_VERSION)
        return py_raise(cx, &py_ValueError,
                        "the saved state has version %u, and this program reads version %d",
                        (unsigned)state_fixed(data + 8, 4), STATE_VERSION);
    r.at = data + STATE_HEAD, r.end = data + size;
    if (state_fixed(data + 12, 4) != state_checksum(r.at, r.end - r.at)) return state_damaged(&r), NULL;
    if (!(r.objects = py_list_new(cx, &py_list_type, 0))) return NULL;
    state_read(&r);
    if (!cx->error) {
        globals = py_retain(state_object(&r, 0));
        for (int64_t i = 1; action && i < py_size(r.objects); i++)
            action(state, state_object(&r, (uint64_t)i));
    }
    py_release(cx, r.objects);
    return globals;
}

py_ref py_load_state(py_context *cx, const py_program *program, const uint8_t *data, int64_t size) {
    return py_load_objects(cx, program, data, size, NULL, NULL);
}
