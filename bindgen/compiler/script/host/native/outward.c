/* From compiled code to Python. */
#include "host_bridge.h"

static PyObject *field_out(crossing *c, py_ref record, const py_field *field) {
    return host_out(c, py_view(field->type, PY_FIELD(record, field->slot)));
}

/* A new list or tuple of the items of a list, sequence or tuple. */
static PyObject *items_out(crossing *c, py_ref object, bool tuple) {
    int64_t size = py_size(object);
    PyObject *items = tuple ? PyTuple_New(size) : PyList_New(size);
    for (int64_t i = 0; items && i < size; i++) {
        PyObject *item = i < py_size(object) ? host_out(c, py_item(object, i)) : Py_NewRef(Py_None);
        if (item)
            PySequence_Fast_ITEMS(items)[i] = item;
        else
            Py_CLEAR(items);
    }
    return items;
}

static bool call_method(PyObject *object, const char *name, PyObject *argument) {
    PyObject *result = PyObject_CallMethod(object, name, argument ? "(O)" : NULL, argument);
    Py_XDECREF(result);
    return result != NULL;
}

static bool fill_list(crossing *c, py_ref list, PyObject *python) {
    PyObject *items = items_out(c, list, false);
    bool done = items && (PyList_Check(python)
                              ? !PyList_SetSlice(python, 0, PY_SSIZE_T_MAX, items)
                              : call_method(python, "clear", NULL) && call_method(python, "extend", items));
    Py_XDECREF(items);
    return done;
}

static bool fill_pairs(crossing *c, py_ref dict, PyObject *python) {
    bool set = dict->type->kind == PY_SET,
         done = !PyObject_Length(python) || call_method(python, "clear", NULL);
    py_pair *pair;
    for (int64_t at = 0; done && (pair = py_dict_next(dict, &at));) {
        py_pair copy = *pair;
        PyObject *key = host_out(c, py_key(dict, &copy));
        PyObject *item = key && !set ? host_out(c, py_held(dict, &copy)) : NULL;
        done = set ? key && !PySet_Add(python, key) : item && !PyObject_SetItem(python, key, item);
        Py_XDECREF(key), Py_XDECREF(item);
    }
    return done;
}

/* Where there is a link, the attributes that have not changed are left as they are. */
static bool fill_record(crossing *c, py_ref record, PyObject *python) {
    const py_type *type = record->type;
    const shape *known = host_shape(c->program, type);
    PyObject *names = known->names;
    bool stands_in = known->make != NULL;
    host_link *link = record->count == 1 ? NULL : links_find(c->own, record, true);
    const py_slot *seen = link && link->changes && link->python == python ? link->seen : NULL;
    for (int i = 0, first = host_is_error(type) ? PY_ERROR_SLOTS : 0; i < type->count; i++) {
        int slot = type->fields[i].slot;
        bool assigned = host_assigned(record, slot), was = seen && (uint64_t)seen[0].i >> slot % 64 & 1;
        PyObject *item = NULL;
        int failed;
        if (slot < first || (!assigned && !was)) continue;
        if (stands_in && type->fields[i].type->kind == PY_OPAQUE) continue;
        if (assigned && was && seen[slot + 1].i == PY_FIELD(record, slot).i) continue;
        if (assigned && !(item = field_out(c, record, &type->fields[i]))) return false;
        failed = PyObject_GenericSetAttr(python, PyTuple_GET_ITEM(names, i), item);
        Py_XDECREF(item);
        if (failed) return false;
    }
    return true;
}

bool host_fill_python(crossing *c, py_ref object, PyObject *python) {
    py_kind kind = object->type->kind;
    if (kind == PY_RECORD) return fill_record(c, object, python);
    return kind == PY_LIST ? fill_list(c, object, python) : fill_pairs(c, object, python);
}

static PyObject *error_out(crossing *c, py_ref error, PyObject *class) {
    py_ref native = py_error_args(c->cx, error);
    PyObject *arguments = native ? host_out(c, py_of(native)) : PyErr_NoMemory();
    PyObject *file = arguments ? host_out(c, py_of(PY_FIELD(error, PY_ERROR_FILE).o)) : NULL;
    PyObject *made = file ? PyObject_CallFunction(c->program->errors, "OOOL", class, arguments, file,
                                                  (long long)PY_FIELD(error, PY_ERROR_LINE).i)
                          : NULL;
    py_release(c->cx, native);
    Py_XDECREF(arguments), Py_XDECREF(file);
    return made;
}

static PyObject *empty(crossing *c, py_ref object, const shape *known) {
    PyObject *maker = known->make ? known->make : known->python, *nothing, *made;
    switch (object->type->kind) {
    case PY_LIST: return maker ? PyObject_CallNoArgs(maker) : PyList_New(0);
    case PY_DICT: return maker ? PyObject_CallNoArgs(maker) : PyDict_New();
    case PY_SET: return object->type->flags & PY_HASHED ? PyFrozenSet_New(NULL) : PySet_New(NULL);
    default:
        if (host_is_error(object->type)) return error_out(c, object, known->python);
        nothing = PyTuple_New(0);
        made = PyBaseObject_Type.tp_new((PyTypeObject *)known->python, nothing, NULL);
        Py_DECREF(nothing);
        return made;
    }
}

static PyObject *mutable_out(crossing *c, py_ref object, const shape *known, bool remember) {
    bool frozen = object->type->kind == PY_SET && object->type->flags & PY_HASHED;
    PyObject *python = empty(c, object, known);
    host_link *link = NULL;
    if (!python) return NULL;
    if (remember && !frozen && !(link = links_add(c->own, python, object))) goto failed;
    if (!host_fill_python(c, object, python)) goto failed;
    if (link && c->lasting && !links_settle(c, link)) goto failed;
    if (object->type->kind == PY_RECORD && host_is_error(object->type) &&
        PY_FIELD(object, PY_ERROR_CAUSE).o) {
        PyObject *cause = host_out(c, py_of(PY_FIELD(object, PY_ERROR_CAUSE).o));
        if (!cause) goto failed;
        PyException_SetCause(python, cause);
    }
    return python;
failed:
    Py_DECREF(python);
    return NULL;
}

static PyObject *revived(crossing *c, py_ref record, const shape *known) {
    py_ref native = py_repr(c->cx, py_of(record));
    PyObject *text = native || host_raise(c) ? host_out(c, py_of(native)) : NULL;
    PyObject *own = text ? mutable_out(c, record, known, false) : NULL;
    PyObject *real = own ? PyObject_CallFunctionObjArgs(known->make, own, text, NULL) : NULL;
    py_release(c->cx, native);
    Py_XDECREF(text), Py_XDECREF(own);
    return real;
}

static PyObject *immutable_out(crossing *c, py_ref object, const shape *known) {
    const py_str *text = PY_STR_OF(object);
    PyObject *items, *arguments, *named;
    if (object->type->kind == PY_BYTES) return PyBytes_FromStringAndSize(text->data, text->size);
    if (object->type->kind == PY_STR)
        return PyUnicode_FromKindAndData(text->wide ? 4 : 1, text->data, text->size);
    if (!(items = items_out(c, object, true)) || !known->python) return items;
    arguments = PyTuple_Pack(1, items);
    named = arguments ? PyTuple_Type.tp_new((PyTypeObject *)known->python, arguments, NULL) : NULL;
    Py_DECREF(items), Py_XDECREF(arguments);
    return named;
}

static host_link *find(links *table, py_ref object) {
    return table && table->count ? links_find(table, object, true) : NULL;
}

static PyObject *object_out(crossing *c, py_ref object) {
    static const shape builtin;
    const py_type *type = object->type;
    py_kind kind = type->kind;
    const shape *known = type->number || kind == PY_RECORD ? host_shape(c->program, type) : &builtin;
    bool shared = object->count != 1;
    PyObject *python;
    if (known->resident) return host_resident_out(c, object);
    if (kind == PY_RECORD && known->make) return revived(c, object, known);
    if (shared) {
        host_link *link;
        if (object == c->program->passing) return Py_NewRef(c->program->passing_python);
        if ((link = find(c->own, object)) || (link = find(&c->program->lent, object)))
            return Py_NewRef(link->python);
        if (kind == PY_OPAQUE && (link = find(&c->program->singles, object))) return Py_NewRef(link->python);
        if ((link = find(c->earlier, object))) {
            crossing earlier = *c;
            earlier.own = c->earlier, earlier.earlier = NULL, earlier.lasting = true;
            return links_pull_one(&earlier, link) ? Py_NewRef(link->python) : NULL;
        }
    }
    if (kind == PY_ARRAY) return host_array_out(c, object);
    if (kind == PY_GENERATOR || (kind == PY_OPAQUE && type->next)) return host_generator_out(c, object);
    if (kind == PY_OPAQUE || (kind == PY_RECORD && !known->python))
        return PyErr_Format(PyExc_TypeError, "a %V cannot leave compiled code", known->text, type->name);
    if (kind == PY_RECORD && !known->names) return Py_NewRef(known->python);
    if (type->flags & PY_ENUM) {
        PyObject *name = host_out(c, py_of(PY_FIELD(object, 0).o));
        python = name ? PyObject_GetItem(known->python, name) : NULL;
        Py_XDECREF(name);
        return python;
    }
    if (!host_descend(c)) return NULL;
    if (kind == PY_LIST && !shared && !c->lasting && !known->python) {
        python = items_out(c, object, false);
    } else if (kind == PY_LIST || kind == PY_DICT || kind == PY_SET || kind == PY_RECORD) {
        python = mutable_out(c, object, known, shared || c->lasting);
    } else {
        python = immutable_out(c, object, known);
        if (python && shared && !c->lasting && !links_add(c->own, python, object)) Py_CLEAR(python);
    }
    c->depth--;
    return python;
}

PyObject *host_out(crossing *c, py_value value) {
    PyObject *number, *class;
    switch (value.type->kind) {
    case PY_NONE: Py_RETURN_NONE;
    case PY_BOOL: number = PyBool_FromLong((long)value.slot.i); break;
    case PY_INT: number = PyLong_FromLongLong(value.slot.i); break;
    case PY_FLOAT: number = PyFloat_FromDouble(value.slot.f); break;
    case PY_STR:
    case PY_BYTES:
        if (PY_STR_OF(value.slot.o)->size < LONG_TEXT) return immutable_out(c, value.slot.o, NULL);
        /* fall through */
    default: return object_out(c, value.slot.o);
    }
    /* A NumPy scalar. */
    if (value.type->number && number && (class = c->program->shapes[value.type->number - 1].python))
        Py_SETREF(number, PyObject_CallOneArg(class, number));
    return number;
}

bool host_raise(crossing *c) {
    py_ref error = c->cx->error;
    PyObject *python;
    if (!error && PyErr_Occurred()) return false;
    c->cx->error = NULL;
    python = error ? host_out(c, py_of(error)) : PyErr_NoMemory();
    py_release(c->cx, error);
    if (python) PyErr_SetObject((PyObject *)Py_TYPE(python), python);
    Py_XDECREF(python);
    return false;
}
