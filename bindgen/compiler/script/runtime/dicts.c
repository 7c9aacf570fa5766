/* The index is probed in order from a key's hash, is at most half full, and has no marks of removal. */
#include "text.h"

enum { VACANT = -1 };

static const int32_t no_index[1] = {VACANT};

static int64_t room_of(int64_t mask) { return (mask + 1) / 2; }

static size_t bytes_of(int64_t mask) {
    return (size_t)room_of(mask) * sizeof(py_pair) + (size_t)(mask + 1) * sizeof(int32_t);
}

static void start_empty(py_dict *self) {
    self->size = self->first = self->used = self->mask = 0;
    self->pairs = NULL, self->index = (int32_t *)no_index;
}

py_ref py_dict_new(py_context *cx, const py_type *type) {
    py_ref dict = py_new(cx, type, sizeof(py_dict));
    if (dict) start_empty(PY_DICT_OF(dict)), PY_DICT_OF(dict)->factory = NULL;
    return dict;
}

#define PROBE(self, hash, pair)                                                                              \
    for (uint64_t place = (hash) & (uint64_t)(self)->mask;                                                   \
         (self)->index[place] != VACANT && ((pair) = (self)->pairs + (self)->index[place]);                  \
         place = (place + 1) & (uint64_t)(self)->mask)

static void put(py_dict *self, py_pair pair) {
    uint64_t place = pair.hash & (uint64_t)self->mask;
    while (self->index[place] != VACANT) place = (place + 1) & (uint64_t)self->mask;
    self->index[place] = (int32_t)self->used;
    self->pairs[self->used++] = pair;
}

static bool make_room(py_context *cx, py_dict *self, int64_t size) {
    py_dict old = *self;
    int64_t mask = 7;
    py_pair *pairs;
    while (room_of(mask) < size) mask = 2 * mask + 1;
    if (!(pairs = mask > INT32_MAX ? (void *)py_no_memory(cx) : py_allocate(cx, bytes_of(mask))))
        return false;
    self->pairs = pairs, self->index = (int32_t *)(pairs + room_of(mask));
    self->mask = mask, self->first = self->used = 0;
    memset(self->index, VACANT, (size_t)(mask + 1) * sizeof(int32_t));
    for (int64_t at = old.first; at < old.used; at++)
        if (old.pairs[at].hash) put(self, old.pairs[at]);
    py_free(cx, old.pairs, bytes_of(old.mask));
    return true;
}

py_pair *py_dict_find_str(py_ref dict, py_ref key) {
    uint64_t hash = py_str_hash(key);
    py_pair *pair;
    PROBE(PY_DICT_OF(dict), hash, pair) {
        if (pair->hash == hash && py_str_equal(pair->key.o, key)) return pair;
    }
    return NULL;
}

py_pair *py_dict_find_int(py_ref dict, int64_t key) {
    py_pair *pair;
    PROBE(PY_DICT_OF(dict), py_hash_int(key), pair) {
        if (pair->key.i == key) return pair;
    }
    return NULL;
}

static py_pair *find_hashed(py_context *cx, py_ref dict, py_value key, uint64_t hash) {
    py_dict *self = PY_DICT_OF(dict);
    py_pair *pair;
    PROBE(self, hash, pair) {
        py_dict before;
        bool found;
        if (pair->hash != hash) continue;
        before = *self;
        found = py_matches(cx, py_key(dict, pair), key);
        if (!cx->error && (self->pairs != before.pairs || self->mask != before.mask ||
                           self->size != before.size || self->used != before.used))
            py_raise(cx, &py_RuntimeError, "%s changed while its keys were compared", dict->type->name);
        if (cx->error) return NULL;
        if (found && pair->hash) return pair;
    }
    return NULL;
}

/* Gives the key's hash too, if there is no pair. */
PY_HOT py_pair *find(py_context *cx, py_ref dict, py_value key, uint64_t *hash) {
    if (key.type == dict->type->key && key.type == &py_str_type)
        return *hash = py_str_hash(key.slot.o), py_dict_find_str(dict, key.slot.o);
    if (key.type == dict->type->key && key.type == &py_int_type)
        return *hash = py_hash_int(key.slot.i), py_dict_find_int(dict, key.slot.i);
    return (*hash = py_hash(cx, key)) ? find_hashed(cx, dict, key, *hash) : NULL;
}

py_pair *py_dict_find(py_context *cx, py_ref dict, py_value key) {
    uint64_t hash;
    return find(cx, dict, key, &hash);
}

/* Takes over `value`. */
static void store(py_context *cx, py_ref dict, py_value key, py_slot value) {
    py_dict *self = PY_DICT_OF(dict);
    py_pair made = {0, {0}, value}, *pair;
    py_will_change(cx, dict);
    if ((pair = find(cx, dict, key, &made.hash))) {
        value = pair->value, pair->value = made.value;
    } else if (!cx->error) {
        made.key = py_convert(cx, key, dict->type->key);
        if (!cx->error &&
            (self->used < room_of(self->mask) || make_room(cx, self, self->size + self->size / 2 + 1))) {
            self->size++;
            return put(self, made);
        }
        py_release_slot(cx, dict->type->key, made.key);
    }
    if (dict->type->item) py_release_slot(cx, dict->type->item, value);
}

void py_dict_set(py_context *cx, py_ref dict, py_value key, py_value value) {
    py_slot slot = py_convert(cx, value, dict->type->item);
    if (!cx->error) store(cx, dict, key, slot);
}

void py_set_add(py_context *cx, py_ref set, py_value key) { store(cx, set, key, PY_I(0)); }

static void release_pair(py_context *cx, const py_type *type, py_pair pair) {
    py_release_slot(cx, type->key, pair.key);
    if (type->item) py_release_slot(cx, type->item, pair.value);
}

void py_dict_remove(py_context *cx, py_ref dict, py_pair *pair) {
    py_dict *self = PY_DICT_OF(dict);
    uint64_t mask = (uint64_t)self->mask, hole = pair->hash & mask;
    while (self->pairs + self->index[hole] != pair) hole = (hole + 1) & mask;
    for (uint64_t place = (hole + 1) & mask; self->index[place] != VACANT; place = (place + 1) & mask)
        if (((place - self->pairs[self->index[place]].hash) & mask) >= ((place - hole) & mask))
            self->index[hole] = self->index[place], hole = place;
    self->index[hole] = VACANT;
    pair->hash = 0;
    self->size--;
    while (self->first < self->used && !self->pairs[self->first].hash) self->first++;
    while (self->used > self->first && !self->pairs[self->used - 1].hash) self->used--;
    release_pair(cx, dict->type, *pair);
}

bool py_dict_discard(py_context *cx, py_ref dict, py_value key) {
    py_pair *pair;
    py_will_change(cx, dict);
    if ((pair = py_dict_find(cx, dict, key))) py_dict_remove(cx, dict, pair);
    return pair;
}

void py_dict_update(py_context *cx, py_ref dict, py_ref other) {
    const py_pair *pair;
    py_will_change(cx, dict);
    for (int64_t at = 0; !cx->error && (pair = py_dict_next(other, &at));) {
        py_value key = py_key(other, pair);
        py_retain_slot(key.type, key.slot);
        if (dict->type->item)
            py_dict_set(cx, dict, key, py_held(other, pair));
        else
            py_set_add(cx, dict, key);
        py_release_slot(cx, key.type, key.slot);
    }
}

py_ref py_dict_copy(py_context *cx, const py_type *type, py_ref dict) {
    py_ref copy = py_dict_new(cx, type);
    if (copy && type == dict->type) PY_DICT_OF(copy)->factory = py_retain(PY_DICT_OF(dict)->factory);
    if (copy && make_room(cx, PY_DICT_OF(copy), PY_DICT_OF(dict)->size)) py_dict_update(cx, copy, dict);
    if (cx->error) PY_CLEAR(copy);
    return copy;
}

void py_dict_empty(py_context *cx, py_ref dict) {
    py_dict old = *PY_DICT_OF(dict);
    start_empty(PY_DICT_OF(dict));
    for (int64_t at = old.first; at < old.used; at++)
        if (old.pairs[at].hash) release_pair(cx, dict->type, old.pairs[at]);
    py_free(cx, old.pairs, bytes_of(old.mask));
}

void py_dict_clear(py_context *cx, py_ref dict) {
    py_will_change(cx, dict);
    py_dict_empty(cx, dict);
}
