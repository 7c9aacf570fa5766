#include "numbers.h"
#include "text.h"

static bool same_or_null(const py_type *a, const py_type *b) {
    return a == b || (a && b && py_same_type(a, b));
}

static bool same_fields(const py_type *a, const py_type *b) {
    if (a->count != b->count) return false;
    for (int at = 0; at < a->count; at++)
        if (!py_same_type(a->fields[at].type, b->fields[at].type)) return false;
    return true;
}

static bool is_named(const py_type *tuple) { return tuple->flags & PY_SHOWN; }

bool py_same_type(const py_type *a, const py_type *b) {
    if (a == b) return true;
    if (a->kind != b->kind) return false;
    switch (a->kind) {
    case PY_TUPLE: return !is_named(a) && !is_named(b) && same_fields(a, b);
    case PY_UNION: return same_fields(a, b);
    case PY_RECORD:
    case PY_OPAQUE: return false;
    case PY_GENERATOR: return py_same_type(a->item, b->item);
    case PY_ARRAY: return a->count == b->count && a->item == b->item;
    default:
        return !strcmp(a->name, b->name) && same_or_null(a->item, b->item) && same_or_null(a->key, b->key);
    }
}

static bool admits(const py_type *wanted, const py_type *real) {
    return !wanted || wanted->kind == PY_ANY || py_same_type(real, wanted);
}

bool py_fits(const py_type *real, const py_type *wanted) {
    if (real == wanted || wanted->kind == PY_ANY) return true;
    if (wanted->kind == PY_UNION) {
        for (int at = 0; at < wanted->count; at++)
            if (py_fits(real, wanted->fields[at].type)) return true;
        return false;
    }
    if (real->kind != wanted->kind) return false;
    switch (wanted->kind) {
    case PY_RECORD: return !wanted->number && py_is_subclass(real, wanted);
    case PY_TUPLE: return !is_named(wanted) && same_fields(real, wanted);
    case PY_LIST:
    case PY_SEQUENCE:
    case PY_GENERATOR:
    case PY_DICT:
    case PY_SET: return admits(wanted->item, real->item) && admits(wanted->key, real->key);
    default: return py_same_type(real, wanted);
    }
}

static bool is_tuple(const py_type *type) { return type->kind == PY_TUPLE || type->kind == PY_SEQUENCE; }

static bool converts(py_value value, const py_type *type) {
    py_kind kind = value.type->kind;
    switch (type->kind) {
    case PY_INT:
    case PY_FLOAT: return kind < type->kind;
    case PY_TUPLE: return !is_named(type) && is_tuple(value.type) && py_size(value.slot.o) == type->count;
    case PY_SEQUENCE: return is_tuple(value.type);
    case PY_LIST:
    case PY_DICT:
    case PY_SET: return kind == type->kind;
    default: return false;
    }
}

static py_ref copy_as(py_context *cx, py_ref object, const py_type *type) {
    py_ref copy;
    if (PY_TOO_DEEP(cx)) return NULL;
    if (type->key) return py_dict_copy(cx, type, object);
    if (type->item) return py_list_join(cx, type, object, NULL);
    copy = py_record_new(cx, type);
    for (int at = 0; at < type->count && !cx->error; at++)
        PY_FIELD(copy, at) = py_convert(cx, py_item(object, at), type->fields[at].type);
    if (cx->error) PY_CLEAR(copy);
    return copy;
}

py_slot py_convert_slowly(py_context *cx, py_value value, const py_type *type) {
    if (py_fits(value.type, type)) return py_is_ref(type) ? PY_O(py_box(cx, value)) : value.slot;
    if (value.type->flags & PY_VALUED) return py_convert_slowly(cx, py_underlying(value), type);
    if (converts(value, type)) {
        if (type->kind == PY_INT) return value.slot;
        return type->kind == PY_FLOAT ? PY_F((double)value.slot.i) : PY_O(copy_as(cx, value.slot.o, type));
    }
    for (int at = 0; type->kind == PY_UNION && at < type->count; at++) {
        const py_type *member = type->fields[at].type;
        if (converts(value, member)) return PY_O(py_box_slot(cx, member, py_convert(cx, value, member)));
    }
    return PY_O(py_raise(cx, &py_TypeError, "expected %s, not %s", type->name, value.type->name));
}

/* Comparing may run the user's code, which may drop what is being compared. */
bool py_matches(py_context *cx, py_value a, py_value b) {
    bool equal;
    if (a.type == b.type && a.type->kind != PY_FLOAT && a.slot.i == b.slot.i) return true;
    py_retain_slot(a.type, a.slot), py_retain_slot(b.type, b.slot);
    equal = py_equal(cx, a, b);
    py_release_slot(cx, a.type, a.slot), py_release_slot(cx, b.type, b.slot);
    return equal;
}

static py_value field_of(py_ref record, int at) {
    const py_field *field = &record->type->fields[at];
    return py_view(field->type, PY_FIELD(record, field->slot));
}

/* Where two sequences, or two records of one class, first differ. */
static int64_t difference(py_context *cx, py_ref a, py_ref b) {
    int64_t at = 0;
    if (a->type->kind == PY_RECORD)
        while (at < a->type->count &&
               (!a->type->fields[at].compared || py_matches(cx, field_of(a, (int)at), field_of(b, (int)at))))
            at++;
    else
        while (at < py_size(a) && at < py_size(b) && py_matches(cx, py_item(a, at), py_item(b, at))) at++;
    return at;
}

/* Whether each key of `a` is in `b`, with an equal value if they are dicts. */
static bool is_within(py_context *cx, py_ref a, py_ref b) {
    const py_pair *pair;
    bool within = true;
    for (int64_t at = 0; within && (pair = py_dict_next(a, &at));) {
        py_value key = py_key(a, pair), held = a->type->item ? py_held(a, pair) : py_of(NULL);
        py_retain_slot(key.type, key.slot), py_retain_slot(held.type, held.slot);
        pair = py_dict_find(cx, b, key);
        within = pair && (!a->type->item || py_matches(cx, held, py_held(b, pair)));
        py_release_slot(cx, key.type, key.slot), py_release_slot(cx, held.type, held.slot);
    }
    return within;
}

/* -1, 0 or 1, or 2 if either is NaN. */
static int order_of_numbers(py_value a, py_value b) {
    if (a.type->kind != PY_FLOAT)
        return b.type->kind == PY_FLOAT ? py_order_mixed(a.slot.i, b.slot.f)
                                        : (a.slot.i > b.slot.i) - (a.slot.i < b.slot.i);
    if (a.slot.f != a.slot.f) return 2;
    if (b.type->kind != PY_FLOAT) return -py_order_mixed(b.slot.i, a.slot.f);
    return b.slot.f != b.slot.f ? 2 : (a.slot.f > b.slot.f) - (a.slot.f < b.slot.f);
}

static py_kind family(py_value value) {
    py_kind kind = value.type->kind;
    return kind < PY_FLOAT ? PY_FLOAT : kind == PY_TUPLE ? PY_SEQUENCE : kind;
}

bool py_equal(py_context *cx, py_value a, py_value b) {
    py_ref x = a.slot.o, y = b.slot.o;
    if (a.type->equal) return a.type->equal(cx, x, b);
    if (b.type->equal) return b.type->equal(cx, y, a);
    if ((a.type->flags | b.type->flags) & PY_VALUED) return py_equal(cx, py_underlying(a), py_underlying(b));
    if (family(a) != family(b)) return false;
    switch (family(a)) {
    case PY_FLOAT: return !order_of_numbers(a, b);
    case PY_STR:
    case PY_BYTES: return py_str_equal(x, y);
    case PY_LIST:
        if (a.type->name[0] != b.type->name[0]) return false; /* A deque equals no list. */
        __attribute__((fallthrough));
    case PY_SEQUENCE:
        return py_size(x) == py_size(y) && !PY_TOO_DEEP(cx) && difference(cx, x, y) == py_size(x) &&
               !cx->error;
    case PY_DICT:
    case PY_SET: return PY_DICT_OF(x)->size == PY_DICT_OF(y)->size && !PY_TOO_DEEP(cx) && is_within(cx, x, y);
    case PY_RECORD:
        if (a.type == b.type && (a.type->flags & PY_EQUATED))
            return !PY_TOO_DEEP(cx) && difference(cx, x, y) == a.type->count;
        __attribute__((fallthrough));
    default: return x == y;
    }
}

static bool holds(int order, py_order wanted) {
    return order == 0 ? wanted == PY_LE || wanted == PY_GE : order != 2 && (order < 0) == (wanted <= PY_LE);
}

static bool held_compare(py_context *cx, py_value a, py_value b, py_order order) {
    bool result;
    py_retain_slot(a.type, a.slot), py_retain_slot(b.type, b.slot);
    result = py_compare(cx, a, b, order);
    py_release_slot(cx, a.type, a.slot), py_release_slot(cx, b.type, b.slot);
    return result;
}

bool py_compare(py_context *cx, py_value a, py_value b, py_order order) {
    static const char *const spelled[] = {"<", "<=", ">", ">="};
    py_ref x = a.slot.o, y = b.slot.o;
    int64_t at;
    if (order == PY_LT && a.type->less) return a.type->less(cx, x, b);
    if (order == PY_GT && b.type->less) return b.type->less(cx, y, a);
    if ((a.type->flags | b.type->flags) & PY_VALUED)
        return py_compare(cx, py_underlying(a), py_underlying(b), order);
    switch (family(a) == family(b) ? family(a) : PY_NONE) {
    case PY_FLOAT: return holds(order_of_numbers(a, b), order);
    case PY_STR:
    case PY_BYTES: at = py_str_compare(x, y); return holds((at > 0) - (at < 0), order);
    case PY_LIST:
    case PY_SEQUENCE:
        if (PY_TOO_DEEP(cx) || (at = difference(cx, x, y), cx->error)) return false;
        if (at < py_size(x) && at < py_size(y))
            return held_compare(cx, py_item(x, at), py_item(y, at), order);
        return holds((py_size(x) > py_size(y)) - (py_size(x) < py_size(y)), order);
    case PY_SET:
        at = PY_DICT_OF(x)->size - PY_DICT_OF(y)->size;
        return holds((at > 0) - (at < 0), order) &&
               (order <= PY_LE ? is_within(cx, x, y) : is_within(cx, y, x));
    case PY_RECORD:
        if (a.type != b.type || !(a.type->flags & PY_ORDERED)) break;
        if (PY_TOO_DEEP(cx) || (at = difference(cx, x, y), cx->error)) return false;
        return at < a.type->count ? held_compare(cx, field_of(x, (int)at), field_of(y, (int)at), order)
                                  : holds(0, order);
    default: break;
    }
    return py_raise(cx, &py_TypeError, "'%s' not supported between instances of '%s' and '%s'",
                    spelled[order], a.type->name, b.type->name);
}

static uint64_t mixed(uint64_t hash, uint64_t more) {
    return py_hash_int((int64_t)((hash << 23 | hash >> 41) ^ more));
}

uint64_t py_hash(py_context *cx, py_value value) {
    const py_type *type = value.type;
    py_ref object = value.slot.o;
    const py_pair *pair;
    uint64_t hash = 1;
    int64_t at = 0;
    if (type->hash) return hash = py_hash_int(type->hash(cx, object)), cx->error ? 0 : hash;
    switch (type->flags & PY_UNHASHABLE ? PY_ANY : type->kind) {
    case PY_FLOAT:
        if (value.slot.f >= -0x1p63 && value.slot.f < 0x1p63 && value.slot.f == (double)(int64_t)value.slot.f)
            return py_hash_int((int64_t)value.slot.f);
        return py_hash_int((int64_t)((uint64_t)value.slot.i ^ (uint64_t)value.slot.i >> 32));
    case PY_STR:
    case PY_BYTES: return py_str_hash(object);
    case PY_TUPLE:
    case PY_SEQUENCE:
        if (PY_TOO_DEEP(cx)) return 0;
        for (; at < py_size(object) && !cx->error; at++) hash = mixed(hash, py_hash(cx, py_item(object, at)));
        return cx->error ? 0 : hash;
    case PY_SET:
        if (!(type->flags & PY_HASHED)) break;
        while ((pair = py_dict_next(object, &at))) hash += mixed(pair->hash, 0);
        return mixed(hash, 0);
    case PY_RECORD:
        if (type->flags & PY_VALUED) return py_hash(cx, py_underlying(value));
        if (!(type->flags & PY_HASHED)) return py_hash_int(value.slot.i);
        if (PY_TOO_DEEP(cx)) return 0;
        for (; at < type->count && !cx->error; at++)
            if (type->fields[at].compared) hash = mixed(hash, py_hash(cx, field_of(object, (int)at)));
        return cx->error ? 0 : hash;
    case PY_LIST:
    case PY_DICT:
    case PY_ARRAY:
    case PY_ANY: break;
    default: return py_hash_int(value.slot.i);
    }
    py_raise(cx, &py_TypeError, "unhashable type: '%s'", type->name);
    return 0;
}

bool py_truth(py_context *cx, py_value value) {
    const py_type *type = value.type;
    if (type->truth) return type->truth(cx, value.slot.o);
    if (type->length) return type->length(cx, value.slot.o);
    switch (type->kind) {
    case PY_FLOAT: return value.slot.f != 0;
    case PY_STR:
    case PY_BYTES: return PY_STR_OF(value.slot.o)->size;
    case PY_LIST:
    case PY_SEQUENCE:
    case PY_TUPLE: return py_size(value.slot.o);
    case PY_DICT:
    case PY_SET: return PY_DICT_OF(value.slot.o)->size;
    default: return type->flags & PY_VALUED ? py_truth(cx, py_underlying(value)) : value.slot.i != 0;
    }
}
