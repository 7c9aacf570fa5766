/* From Python to compiled code. */
#include "host_bridge.h"

bool host_refuse(crossing *c, PyObject *class, const char *format, ...) {
    va_list arguments;
    Py_XSETREF(c->path, PyUnicode_FromString(""));
    va_start(arguments, format);
    PyErr_FormatV(class, format, arguments);
    va_end(arguments);
    return false;
}

bool host_misfit(crossing *c, PyObject *value, const py_type *type) {
    const shape *known = host_shape(c->program, type);
    const char *given = value == Py_None ? "None" : Py_TYPE(value)->tp_name;
    if (type->kind == PY_ANY)
        return host_refuse(c, PyExc_TypeError, "is of type %s, which the compiled code does not know", given);
    return host_refuse(c, PyExc_TypeError, "must be %V, not %s", known->text, type->name, given);
}

/* Adds a step to the way to a misfit. */
static bool within(crossing *c, const char *format, ...) {
    PyObject *class, *error, *traceback, *step;
    va_list arguments;
    if (!c->path || c->depth > 16) return false;
    PyErr_Fetch(&class, &error, &traceback);
    va_start(arguments, format);
    step = PyUnicode_FromFormatV(format, arguments);
    va_end(arguments);
    if (step) PyUnicode_Append(&step, c->path);
    if (step) Py_SETREF(c->path, step);
    PyErr_Restore(class, error, traceback);
    return false;
}

bool host_blame(crossing *c, PyObject *subject, PyObject *name) {
    PyObject *class, *error, *traceback;
    if (!c->path) return false;
    PyErr_Fetch(&class, &error, &traceback);
    PyErr_Format(class, "%U '%U%U' %S", subject, name, c->path, error);
    Py_DECREF(class), Py_XDECREF(error), Py_XDECREF(traceback);
    Py_CLEAR(c->path);
    return false;
}

bool host_descend(crossing *c) {
    if (c->depth < DEEPEST && !PY_TOO_DEEP(c->cx)) return c->depth++, true;
    py_replace(c->cx, &c->cx->error, NULL);
    PyErr_Format(PyExc_RecursionError,
                 "a value that is nested over %d deep cannot cross to or from compiled code", c->depth);
    return false;
}

static bool is_a(PyObject *value, const char *module_name, const char *class_name) {
    PyObject *module = PyImport_ImportModule(module_name);
    PyObject *class = module ? PyObject_GetAttrString(module, class_name) : NULL;
    int found = class ? PyObject_IsInstance(value, class) : -1;
    Py_XDECREF(module), Py_XDECREF(class);
    if (found < 0) PyErr_Clear();
    return found > 0;
}

static bool is_bool(PyObject *value) {
    return PyBool_Check(value) || !strncmp(Py_TYPE(value)->tp_name, "numpy.bool", 10);
}

static bool is_int(PyObject *value) { return PyLong_Check(value) || is_a(value, "numbers", "Integral"); }

static bool is_float(PyObject *value) {
    return PyFloat_Check(value) || PyLong_Check(value) || is_a(value, "numbers", "Real");
}

static bool number_in(crossing *c, PyObject *value, const py_type *type, py_slot *slot) {
    int overflow;
    if (type->kind == PY_BOOL && is_bool(value)) return (slot->i = PyObject_IsTrue(value)) >= 0;
    if (type->kind == PY_FLOAT && is_float(value))
        return (slot->f = PyFloat_AsDouble(value)) != -1 || !PyErr_Occurred();
    if (type->kind != PY_INT || !is_int(value)) return host_misfit(c, value, type);
    slot->i = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (overflow) return host_refuse(c, PyExc_OverflowError, "does not fit in 64 bits");
    return slot->i != -1 || !PyErr_Occurred();
}

/* The descriptor of exactly this class, or of this function. */
static const py_type *class_of(crossing *c, PyObject *value) {
    Program *program = c->program;
    PyObject *place;
    if (Py_TYPE(value) == program->last_class) return program->last_type;
    if ((place = PyDict_GetItem(program->classes, (PyObject *)Py_TYPE(value))))
        return program->last_class = Py_TYPE(value), program->last_type = py_main.types[PyLong_AsLong(place)];
    if (!PyFunction_Check(value) && !PyType_Check(value) && !PyCFunction_Check(value)) return NULL;
    place = PyDict_GetItem(program->functions, value);
    return place ? py_main.types[PyLong_AsLong(place)] : NULL;
}

static bool is_iterable(PyObject *value) { return Py_TYPE(value)->tp_iter || PySequence_Check(value); }

/* Whether it is of this type, not looking at what it holds. */
static bool looks_like(crossing *c, PyObject *value, const py_type *type, bool exactly) {
    PyObject *class = type->number ? c->program->shapes[type->number - 1].python : NULL;
    bool loose = c->lenient && !exactly;
    switch (type->kind) {
    case PY_BOOL: return is_bool(value);
    case PY_INT: return exactly ? PyLong_CheckExact(value) : is_int(value);
    case PY_FLOAT: return exactly ? PyFloat_Check(value) : is_float(value);
    case PY_NONE: return value == Py_None;
    case PY_STR: return PyUnicode_Check(value) && (!exactly || !class_of(c, value));
    case PY_BYTES: return PyBytes_Check(value);
    case PY_LIST:
        if (PyObject_TypeCheck(value, class ? (PyTypeObject *)class : &PyList_Type)) return true;
        return loose && is_iterable(value);
    case PY_SEQUENCE: return PyTuple_Check(value) || (loose && is_iterable(value));
    case PY_TUPLE:
        if (!PyTuple_Check(value) || PyTuple_GET_SIZE(value) != type->count) return false;
        return class ? PyObject_TypeCheck(value, (PyTypeObject *)class)
                     : !exactly || PyTuple_CheckExact(value);
    case PY_DICT: return PyDict_Check(value) || (loose && is_a(value, "collections.abc", "Mapping"));
    case PY_SET:
        if (exactly) return type->flags & PY_HASHED ? PyFrozenSet_Check(value) : PySet_Check(value);
        return PyAnySet_Check(value) || (loose && is_iterable(value));
    case PY_RECORD: return py_is_subclass(class_of(c, value), type);
    case PY_GENERATOR: return exactly ? PyIter_Check(value) : is_iterable(value);
    case PY_ARRAY: return host_is_array(value);
    case PY_OPAQUE: return type->load && class_of(c, value) == type;
    default: return false;
    }
}

/* What it becomes where any value will do. */
static const py_type *natural_type(crossing *c, PyObject *value) {
    const py_type *known;
    if (value == Py_None) return &py_none_type;
    if (PyUnicode_CheckExact(value)) return &py_str_type;
    if (PyLong_CheckExact(value)) return &py_int_type;
    if (PyFloat_CheckExact(value)) return &py_float_type;
    if ((known = class_of(c, value))) return known;
    if (is_bool(value)) return &py_bool_type;
    if (PyUnicode_Check(value)) return &py_str_type;
    if (PyBytes_Check(value)) return &py_bytes_type;
    if (PyList_Check(value)) return &py_list_type;
    if (PyTuple_Check(value)) return &py_sequence_type;
    if (PyAnySet_Check(value)) {
        static py_type frozen;
        frozen = py_set_type, frozen.flags |= PY_HASHED, frozen.name = "frozenset";
        return PyFrozenSet_Check(value) ? &frozen : &py_set_type;
    }
    if (PyDict_Check(value)) {
        PyObject *key;
        for (Py_ssize_t at = 0; PyDict_Next(value, &at, &key, NULL);)
            if (!PyUnicode_CheckExact(key)) return &py_dict_type;
        return &py_json_type;
    }
    return is_int(value) ? &py_int_type : is_float(value) ? &py_float_type : NULL;
}

/* The last resort, for a value that is not of the type. */
static bool stand_in(crossing *c, PyObject *value, const py_type *type, py_slot *slot) {
    PyObject *candidates;
    bool done = false;
    host_link *op = links_find(&c->program->singles, value, false);
    if (op && py_fits(op->native->type, type)) return slot->o = py_retain(op->native), true;
    if (!(candidates = PyObject_CallOneArg(c->program->stand_ins, value))) return false;
    for (Py_ssize_t i = 0; !done && !PyErr_Occurred() && i < PyList_GET_SIZE(candidates); i++) {
        const py_type *own = class_of(c, PyList_GET_ITEM(candidates, i));
        if (own && py_fits(own, type)) done = host_in(c, PyList_GET_ITEM(candidates, i), own, slot);
    }
    Py_DECREF(candidates);
    return done || (!PyErr_Occurred() && host_misfit(c, value, type));
}

static py_ref opaque_in(crossing *c, PyObject *value, const py_type *type) {
    PyObject *saved = PyObject_Bytes(value);
    py_ref object;
    if (!saved) return NULL;
    object = type->load(c->cx, type, (const uint8_t *)PyBytes_AS_STRING(saved), PyBytes_GET_SIZE(saved));
    Py_DECREF(saved);
    return object || host_raise(c) ? object : NULL;
}

static bool boxed_in(crossing *c, PyObject *value, const py_type *type, py_slot *slot) {
    if (!host_in(c, value, type, slot)) return false;
    if (py_is_ref(type)) return true;
    type = type->kind == PY_INT ? &py_int_type : type->kind == PY_FLOAT ? &py_float_type : &py_bool_type;
    return (slot->o = py_box(c->cx, (py_value){type, *slot})) || host_raise(c);
}

static bool union_in(crossing *c, PyObject *value, const py_type *type, py_slot *slot) {
    int64_t before = c->own->count;
    for (int exactly = 1, tried = 0; exactly >= 0; exactly--) {
        for (int i = 0; i < type->count; i++) {
            if (!looks_like(c, value, type->fields[i].type, exactly)) continue;
            if (tried++) {
                PyErr_Clear();
                Py_CLEAR(c->path);
                links_truncate(c->program, c->own, before);
            }
            if (boxed_in(c, value, type->fields[i].type, slot)) return true;
            if (!c->path) return false;
        }
        if (tried) return false;
    }
    return stand_in(c, value, type, slot);
}

/* Appends the leading items that need no check but their class. There is room for all. */
static Py_ssize_t fill_quickly(crossing *c, PyObject *const *items, Py_ssize_t size, py_ref list) {
    py_slot *slots = PY_SLOTS(list);
    py_kind kind = list->type->item->kind;
    Py_ssize_t i = 0;
    for (; kind == PY_FLOAT && i < size && PyFloat_CheckExact(items[i]); i++)
        slots[i].f = PyFloat_AS_DOUBLE(items[i]);
    for (; kind == PY_INT && i < size && PyLong_CheckExact(items[i]); i++) {
        int overflow = 0;
        slots[i].i = PyLong_AsLongLongAndOverflow(items[i], &overflow);
        if (overflow) break;
    }
    for (; kind == PY_STR && i < size && PyUnicode_CheckExact(items[i]) && PyUnicode_IS_COMPACT(items[i]);
         i++) {
        Py_ssize_t length = PyUnicode_GET_LENGTH(items[i]);
        if (length >= LONG_TEXT) break;
        slots[i].o = py_str_from_codes(c->cx, PyUnicode_DATA(items[i]), length, PyUnicode_KIND(items[i]));
        if (!slots[i].o) break;
    }
    return PY_LIST_OF(list)->size = i;
}

static bool fill_items(crossing *c, PyObject *value, py_ref object) {
    const py_type *type = object->type, *item_type = type->kind == PY_SET ? type->key : type->item;
    PyObject *items = PySequence_Fast(value, "not iterable");
    bool done = items != NULL;
    Py_ssize_t i = 0, size = done ? PySequence_Fast_GET_SIZE(items) : 0;
    if (size && type->kind != PY_SET) {
        if (py_list_reserve(c->cx, object, size))
            i = fill_quickly(c, PySequence_Fast_ITEMS(items), size, object);
        if (c->cx->error) done = host_raise(c);
    }
    for (; done && i < PySequence_Fast_GET_SIZE(items); i++) {
        PyObject *item = Py_NewRef(PySequence_Fast_GET_ITEM(items, i));
        py_slot slot;
        done = host_in(c, item, item_type, &slot) || within(c, "[%zd]", i);
        Py_DECREF(item);
        if (!done) break;
        if (type->kind == PY_SET) {
            py_set_add(c->cx, object, py_view(item_type, slot));
            py_release_slot(c->cx, item_type, slot);
        } else {
            py_list_push(c->cx, object, slot);
        }
        if (c->cx->error) done = host_raise(c);
    }
    Py_XDECREF(items);
    return done;
}

static bool fill_dict(crossing *c, PyObject *value, py_ref dict) {
    const py_type *type = dict->type;
    /* An OrderedDict has an order of its own. */
    PyObject *plain =
        PyDict_CheckExact(value) ? Py_NewRef(value) : PyObject_CallOneArg((PyObject *)&PyDict_Type, value);
    PyObject *key, *item;
    bool done = plain != NULL;
    for (Py_ssize_t at = 0; done && PyDict_Next(plain, &at, &key, &item);) {
        py_slot native_key, native_item;
        Py_INCREF(key), Py_INCREF(item);
        if ((done = host_in(c, key, type->key, &native_key) || within(c, ".keys()"))) {
            if ((done = host_in(c, item, type->item, &native_item) || within(c, "[%.40R]", key))) {
                py_dict_set(c->cx, dict, py_view(type->key, native_key), py_view(type->item, native_item));
                py_release_slot(c->cx, type->item, native_item);
            }
            py_release_slot(c->cx, type->key, native_key);
        }
        Py_DECREF(key), Py_DECREF(item);
        if (c->cx->error) done = host_raise(c);
    }
    Py_XDECREF(plain);
    return done;
}

static bool fill_record(crossing *c, PyObject *value, py_ref record) {
    const py_type *type = record->type;
    PyObject *names = host_shape(c->program, type)->names;
    for (int i = 0, first = host_is_error(type) ? PY_ERROR_SLOTS : 0; i < type->count; i++) {
        const py_field *field = &type->fields[i];
        PyObject *name = PyTuple_GET_ITEM(names, i), *item;
        py_slot slot;
        bool done;
        if (field->slot < first) continue;
        if (!(item = PyObject_GenericGetAttr(value, name))) {
            if (!PyErr_ExceptionMatches(PyExc_AttributeError)) return false;
            PyErr_Clear();
            continue;
        }
        done = host_in(c, item, field->type, &slot) || within(c, ".%U", name);
        Py_DECREF(item);
        if (!done) return false;
        PY_FIELD(record, field->slot) = slot;
        PY_RECORD_OF(record)->assigned |= UINT64_C(1) << field->slot % 64;
    }
    return true;
}

static bool fill_tuple(crossing *c, PyObject *value, py_ref tuple) {
    for (int i = 0; i < tuple->type->count; i++) {
        PyObject *item = Py_NewRef(PyTuple_GET_ITEM(value, i));
        py_slot slot;
        bool done = host_in(c, item, tuple->type->fields[i].type, &slot);
        Py_DECREF(item);
        if (!done) return within(c, "[%d]", i);
        PY_FIELD(tuple, i) = slot;
    }
    return true;
}

bool host_fill_native(crossing *c, PyObject *value, py_ref object) {
    py_kind kind = object->type->kind;
    bool done;
    if (!host_descend(c)) return false;
    done = kind == PY_DICT     ? fill_dict(c, value, object)
           : kind == PY_RECORD ? fill_record(c, value, object)
           : kind == PY_TUPLE  ? fill_tuple(c, value, object)
                               : fill_items(c, value, object);
    c->depth--;
    return done;
}

py_ref host_error_in(crossing *c, PyObject *error, const py_type *type) {
    py_ref record = py_record_new(c->cx, type);
    py_slot arguments;
    if (!record) return host_raise(c), NULL;
    if (!host_in(c, ((PyBaseExceptionObject *)error)->args, &py_sequence_type, &arguments))
        return py_release(c->cx, record), NULL;
    PY_FIELD(record, PY_ERROR_ARGS) = arguments;
    return record;
}

static py_ref make(crossing *c, PyObject *value, const py_type *type) {
    switch (type->kind) {
    case PY_STR:
#if PY_VERSION_HEX < 0x030C0000
        if (PyUnicode_READY(value)) return NULL;
#endif
        return py_str_from_codes(c->cx, PyUnicode_DATA(value), PyUnicode_GET_LENGTH(value),
                                 PyUnicode_KIND(value));
    case PY_BYTES: return py_bytes_new(c->cx, PyBytes_AS_STRING(value), PyBytes_GET_SIZE(value));
    case PY_LIST:
    case PY_SEQUENCE: return py_list_new(c->cx, type, 0);
    case PY_DICT:
    case PY_SET: return py_dict_new(c->cx, type);
    default: return host_is_error(type) ? host_error_in(c, value, type) : py_record_new(c->cx, type);
    }
}

/* An item that has but two references, its container's and ours, has no link and will not be met again. */
static bool is_shared(const crossing *c, PyObject *value) { return Py_REFCNT(value) > 2 || !c->depth; }

static py_ref linked(links *table, PyObject *value, const py_type *type) {
    host_link *link = table->count ? links_find(table, value, false) : NULL;
    return link && py_fits(link->native->type, type) ? py_retain(link->native) : NULL;
}

static py_ref object_in(crossing *c, PyObject *value, const py_type *type) {
    Program *program = c->program;
    links *table = c->own;
    py_kind kind = type->kind;
    host_link *link = NULL;
    py_ref object;
    bool changes = kind == PY_RECORD || kind == PY_LIST || kind == PY_DICT || kind == PY_SET;
    if (kind == PY_RECORD) {
        const shape *known = host_shape(program, type = class_of(c, value));
        if (known->resident && (PyObject *)Py_TYPE(value) == known->python)
            return py_retain(host_resident_in(c, value, type));
        if (type->flags & PY_ENUM || known->python == value) table = &program->singles, changes = false;
    } else if (changes) {
        /* Changes go back only to what can take them. */
        changes = kind == PY_SET
                      ? PySet_Check(value)
                      : PyList_Check(value) || PyDict_Check(value) || PyObject_HasAttrString(value, "clear");
    }
    if (is_shared(c, value) &&
        ((object = linked(table, value, type)) || (object = linked(&program->lent, value, type))))
        return object;
    if (kind == PY_DICT && type->number && program->shapes[type->number - 1].sealed)
        return host_refuse(c, PyExc_TypeError, "cannot replace a defaultdict whose factory is a lambda"),
               NULL;
    if (!(object = make(c, value, type))) return host_raise(c), NULL;
    if (changes && !(link = links_add(table, value, object))) goto failed;
    if (kind != PY_STR && kind != PY_BYTES && !host_fill_native(c, value, object)) goto failed;
    if (link && !links_settle(c, link)) goto failed;
    if (!link && (table != c->own || (is_shared(c, value) && !c->lasting && !PyIter_Check(value))))
        if (!links_add(table, value, object)) goto failed;
    return object;
failed:
    py_release(c->cx, object);
    return NULL;
}

bool host_in(crossing *c, PyObject *value, const py_type *type, py_slot *slot) {
    switch (type->kind) {
    case PY_BOOL:
    case PY_INT:
    case PY_FLOAT: return number_in(c, value, type, slot);
    case PY_UNION: return union_in(c, value, type, slot);
    case PY_ARRAY: return (slot->o = host_array_in(c, value, type));
    case PY_ANY: {
        const py_type *natural;
        if (PyType_IS_GC(Py_TYPE(value)) && is_shared(c, value))
            if ((slot->o = linked(c->own, value, type)) || (slot->o = linked(&c->program->lent, value, type)))
                return true;
        if ((natural = natural_type(c, value))) return boxed_in(c, value, natural, slot);
        return host_is_array(value) ? !!(slot->o = host_array_in(c, value, type))
                                    : stand_in(c, value, type, slot);
    }
    case PY_STR:
        if (!PyUnicode_Check(value) || PyUnicode_GET_LENGTH(value) >= LONG_TEXT) break;
        return (slot->o = make(c, value, type)) || host_raise(c);
    default: break;
    }
    if (!looks_like(c, value, type, false)) {
        PyObject *class = host_shape(c->program, type)->python;
        if (type->kind == PY_TUPLE && !class && PyTuple_Check(value))
            return host_refuse(c, PyExc_TypeError, "must have %d items, not %zd", type->count,
                               PyTuple_GET_SIZE(value));
        if (type->kind == PY_RECORD && class && PyType_Check(class) && PyObject_IsInstance(value, class) > 0)
            return host_refuse(c, PyExc_TypeError, "is of the subclass %s, which was defined after compiling",
                               Py_TYPE(value)->tp_name);
        return stand_in(c, value, type, slot);
    }
    if (type->kind == PY_OPAQUE) return (slot->o = opaque_in(c, value, type));
    if (type->kind == PY_NONE) return slot->o = NULL, true;
    return (slot->o =
                type->kind == PY_GENERATOR ? host_source_in(c, value, type) : object_in(c, value, type));
}
