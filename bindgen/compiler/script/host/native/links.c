/* Keeps Python objects and their copies alike. Each side is compared with what it held before, so a side that
 * has not changed never overwrites the other. */
#include "host_bridge.h"

enum { FEW = 8 };

static const void *side(const host_link *link, bool native) {
    return native ? (const void *)link->native : (const void *)link->python;
}

static host_link **place_of(links *self, const void *object, bool native) {
    host_link **table = self->index[native].table;
    uint64_t at = py_hash_int((int64_t)(uintptr_t)object), mask = (uint64_t)self->index[native].mask;
    while (table[at & mask] && side(table[at & mask], native) != object) at++;
    return &table[at & mask];
}

static void forget_index(links *self, bool native) {
    PyMem_Free(self->index[native].table);
    memset(&self->index[native], 0, sizeof self->index[native]);
}

host_link *links_find(links *self, const void *object, bool native) {
    if (self->count > FEW && self->index[native].mask < 2 * self->count) {
        forget_index(self, native);
        if ((self->index[native].table = PyMem_Calloc(4 * (size_t)self->room, sizeof(host_link *))))
            self->index[native].mask = 4 * self->room - 1;
    }
    if (!self->index[native].table) {
        for (int64_t i = self->count; i--;)
            if (side(self->all[i], native) == object) return self->all[i];
        return NULL;
    }
    while (self->index[native].count < self->count) {
        host_link *link = self->all[self->index[native].count++];
        *place_of(self, side(link, native), native) = link;
    }
    return *place_of(self, object, native);
}

host_link *links_add(links *self, PyObject *python, py_ref native) {
    host_link *link;
    if (self->count == self->room) {
        int64_t room = self->room ? 2 * self->room : FEW;
        host_link **all = PyMem_Realloc(self->all, (size_t)room * sizeof *all);
        if (!all) return (host_link *)PyErr_NoMemory();
        self->all = all, self->room = room;
    }
    if (!(link = PyMem_Malloc(sizeof *link))) return (host_link *)PyErr_NoMemory();
    *link = (host_link){.python = Py_NewRef(python), .native = py_retain(native)};
    return self->all[self->count++] = link;
}

/* `seen` is a list's items, a dict's keys and values in turn, or a record's mask and slots. Its references
 * are counted, so that no new object can have the address of an old one. */
static void count_seen(Program *program, host_link *link, bool retain) {
    const py_type *type = link->native->type;
    int64_t count = type->kind == PY_RECORD ? (link->seen ? type->count : 0) : link->size;
    if (type->kind == PY_LIST && !py_is_ref(type->item)) return;
    for (int64_t i = 0; i < count; i++) {
        const py_type *held = type->kind == PY_RECORD          ? type->fields[i].type
                              : type->kind == PY_LIST || i % 2 ? type->item
                                                               : type->key;
        py_slot slot = link->seen[type->kind == PY_RECORD ? type->fields[i].slot + 1 : i];
        if (!held || !py_is_ref(held)) continue;
        if (retain)
            py_retain(slot.o);
        else
            host_drop(program, slot.o);
    }
}

static int64_t native_size(py_ref object) {
    if (object->type->kind == PY_RECORD) return object->type->slots + 1;
    return object->type->kind == PY_LIST ? PY_LIST_OF(object)->size : 2 * PY_DICT_OF(object)->size;
}

static const void *native_slots(py_ref object) {
    if (object->type->kind == PY_RECORD) return &PY_RECORD_OF(object)->assigned;
    return object->type->kind == PY_LIST ? PY_LIST_OF(object)->items : NULL;
}

static size_t bytes_seen(py_ref object) {
    int64_t size = native_size(object);
    return object->type->kind == PY_LIST ? py_bytes_of_items(object, size) : (size_t)size * sizeof(py_slot);
}

static bool native_changed(const host_link *link) {
    py_ref object = link->native;
    const py_slot *seen = link->seen;
    py_pair *pair;
    if (native_size(object) != link->size) return true;
    if (!link->size) return false;
    if (native_slots(object)) return memcmp(native_slots(object), seen, bytes_seen(object));
    for (int64_t at = 0; (pair = py_dict_next(object, &at)); seen += 2)
        if (pair->key.i != seen[0].i || (object->type->kind == PY_DICT && pair->value.i != seen[1].i))
            return true;
    return false;
}

/* A list of what the Python object holds. */
static PyObject *contents(Program *program, const host_link *link) {
    const py_type *type = link->native->type;
    PyObject *items, *names;
    if (type->kind == PY_DICT) {
        PyObject *values = PyMapping_Values(link->python);
        items = values ? PySequence_List(link->python) : NULL;
        if (items && PyList_SetSlice(items, 0, 0, values)) Py_CLEAR(items);
        Py_XDECREF(values);
        return items;
    }
    if (type->kind != PY_RECORD) return PySequence_List(link->python);
    names = host_shape(program, type)->names;
    items = PyList_New(type->count);
    for (int i = 0; items && i < type->count; i++) {
        PyObject *item = PyObject_GenericGetAttr(link->python, PyTuple_GET_ITEM(names, i));
        if (!item) PyErr_Clear();
        PyList_SET_ITEM(items, i, item ? item : Py_NewRef(Py_Ellipsis));
    }
    return items;
}

static int python_changed(Program *program, const host_link *link) {
    PyObject *now = PyList_CheckExact(link->python) ? Py_NewRef(link->python) : contents(program, link);
    Py_ssize_t size = PyList_GET_SIZE(link->held);
    int changed = !now ? -1
                  : PyList_GET_SIZE(now) != size
                      ? 1
                      : size && memcmp(PySequence_Fast_ITEMS(now), PySequence_Fast_ITEMS(link->held),
                                       (size_t)size * sizeof now);
    Py_XDECREF(now);
    return changed;
}

bool links_settle(crossing *c, host_link *link) {
    host_link old = *link;
    int64_t size = native_size(link->native);
    py_slot *seen = size ? PyMem_Malloc(bytes_seen(link->native)) : NULL;
    py_pair *pair;
    if (size && !seen) return PyErr_NoMemory();
    link->seen = seen, link->size = size;
    if (size && native_slots(link->native))
        memcpy(seen, native_slots(link->native), bytes_seen(link->native));
    else if (size)
        for (int64_t at = 0; (pair = py_dict_next(link->native, &at));)
            *seen++ = pair->key, *seen++ = link->native->type->kind == PY_DICT ? pair->value : PY_I(0);
    count_seen(c->program, link, true);
    count_seen(c->program, &old, false);
    PyMem_Free(old.seen);
    if (c->lasting) Py_XSETREF(link->held, contents(c->program, link));
    return link->changes = !c->lasting || link->held;
}

static void free_link(Program *program, host_link *link) {
    count_seen(program, link, false);
    host_drop(program, link->native);
    Py_DECREF(link->python), Py_XDECREF(link->held);
    PyMem_Free(link->seen), PyMem_Free(link);
}

void links_truncate(Program *program, links *self, int64_t count) {
    while (self->count > count) {
        host_link *link = self->all[--self->count];
        for (int native = 0; native < 2; native++) {
            if (self->index[native].count <= self->count) continue;
            /* Nothing was put in the index after it, so no search has to pass over its place. */
            if (count && *place_of(self, side(link, native), native) == link)
                *place_of(self, side(link, native), native) = NULL, self->index[native].count--;
            else
                forget_index(self, native);
        }
        free_link(program, link);
    }
}

void links_free(Program *program, links *self) {
    links_truncate(program, self, 0);
    forget_index(self, false), forget_index(self, true);
    PyMem_Free(self->all);
    *self = (links){0};
}

int links_traverse(links *self, visitproc visit, void *arg) {
    for (int64_t i = 0; i < self->count; i++) {
        Py_VISIT(self->all[i]->python);
        Py_VISIT(self->all[i]->held);
    }
    return 0;
}

int64_t links_keep(crossing *c) {
    int64_t work = 0;
    c->lasting = true;
    for (int64_t i = 0; i < c->own->count; i++) {
        if (c->own->all[i]->changes && !links_settle(c, c->own->all[i])) return -1;
        work += c->own->all[i]->size + 1;
    }
    return work;
}

/* Fills a new object first, so that a misfit leaves the old one whole. */
static bool push_one(crossing *c, host_link *link) {
    py_ref object = link->native;
    py_kind kind = object->type->kind;
    py_ref fresh = kind == PY_RECORD ? py_record_new(c->cx, object->type)
                   : kind == PY_LIST ? py_list_new(c->cx, object->type, 0)
                                     : py_dict_new(c->cx, object->type);
    bool done = fresh ? host_fill_native(c, link->python, fresh) : host_raise(c);
    if (done && kind == PY_RECORD) {
        PY_RECORD_OF(object)->assigned = PY_RECORD_OF(fresh)->assigned;
        for (int i = host_is_error(object->type) ? PY_ERROR_SLOTS : 0; i < object->type->slots; i++) {
            py_slot old = PY_FIELD(object, i);
            PY_FIELD(object, i) = PY_FIELD(fresh, i), PY_FIELD(fresh, i) = old;
        }
    } else if (done && kind == PY_LIST) {
        py_list_clear(c->cx, object), py_list_extend(c->cx, object, fresh);
    } else if (done) {
        py_dict_clear(c->cx, object), py_dict_update(c->cx, object, fresh);
    }
    py_release(c->cx, fresh);
    return c->cx->error ? host_raise(c) : done && links_settle(c, link);
}

/* The caller may no longer have the object to mend, so the change is undone and reported once. */
static bool undo(crossing *c, host_link *link) {
    PyObject *class, *error, *traceback, *subject, *name;
    PyErr_Fetch(&class, &error, &traceback);
    subject = PyUnicode_FromString("a change to what compiled code shares was undone:");
    name = PyUnicode_FromString(Py_TYPE(link->python)->tp_name);
    link->changes = false;
    if (host_fill_python(c, link->native, link->python)) links_settle(c, link);
    PyErr_Restore(class, error, traceback);
    if (subject && name) host_blame(c, subject, name);
    Py_XDECREF(subject), Py_XDECREF(name);
    Py_CLEAR(c->path);
    return false;
}

bool links_push(crossing *c) {
    for (int64_t i = 0, count = c->own->count; i < count; i++) {
        host_link *link = c->own->all[i];
        int changed = link->changes ? python_changed(c->program, link) : 0;
        if (changed < 0) return false;
        if (changed && !push_one(c, link)) return undo(c, link);
    }
    return true;
}

bool links_pull_one(crossing *c, host_link *link) {
    if (link->native->type->kind == PY_ARRAY) return host_array_pull(c, link);
    if (!link->changes || !native_changed(link)) return true;
    return host_fill_python(c, link->native, link->python) && (!c->lasting || links_settle(c, link));
}

bool links_pull(crossing *c) {
    for (int64_t i = 0, count = c->own->count; i < count; i++)
        if (!links_pull_one(c, c->own->all[i])) return false;
    return true;
}

static host_link *held_link(links *self, const host_link *link, Py_ssize_t at) {
    PyObject *item = PyList_GET_ITEM(link->held, at);
    return PyType_IS_GC(Py_TYPE(item)) ? links_find(self, item, false) : NULL;
}

/* As Python's collector does: a link is needed if its object has references that the links do not explain, or
 * is held by one that is needed. */
static void prune(Program *program, links *self) {
    int64_t count = self->count, needed = 0, unneeded = 0;
    host_link **order = PyMem_Malloc((size_t)count * sizeof *order), *child;
    if (!order) return;
    for (int64_t i = 0; i < count; i++) self->all[i]->mark = Py_REFCNT(self->all[i]->python) - 1;
    for (int64_t i = 0; count > 1 && i < count; i++)
        for (Py_ssize_t at = 0; self->all[i]->held && at < PyList_GET_SIZE(self->all[i]->held); at++)
            if ((child = held_link(self, self->all[i], at))) child->mark -= 2;
    for (int64_t i = 0; i < count; i++)
        if (self->all[i]->mark > 0 && self->all[i]->native->count != 1)
            order[needed++] = self->all[i];
        else
            self->all[i]->mark = 0;
    for (int64_t i = 0; i < needed && needed < count; i++)
        for (Py_ssize_t at = 0; order[i]->held && at < PyList_GET_SIZE(order[i]->held); at++)
            if ((child = held_link(self, order[i], at)) && !child->mark)
                child->mark = 1, order[needed++] = child;
    if (needed < count) {
        forget_index(self, false), forget_index(self, true);
        self->count = 0;
        for (int64_t i = 0; i < count; i++)
            if (self->all[i]->mark)
                self->all[self->count++] = self->all[i];
            else
                order[unneeded++] = self->all[i];
        while (unneeded) free_link(program, order[--unneeded]);
    }
    PyMem_Free(order);
}

bool host_collect_lent(Program *program) {
    crossing c = host_crossing(program, &program->lent);
    if (!program->lent.count || program->depth > 1) return true;
    if (!links_push(&c)) return false;
    prune(program, &program->lent);
    program->lent_limit = 2 * program->lent.count + 64;
    return true;
}

bool host_update_lent(Program *program) {
    crossing c = host_crossing(program, &program->lent);
    return !program->lent.count || links_pull(&c);
}
