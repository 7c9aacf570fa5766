/* Dicts and sets. */
#ifndef PY_DICTS_H
#define PY_DICTS_H

#include "values.h"

/* An empty dict or set. */
py_ref py_dict_new(py_context *cx, const py_type *type);
/* The pair, until the dict next changes. Null if there is none. */
py_pair *py_dict_find(py_context *cx, py_ref dict, py_value key);
py_pair *py_dict_find_str(py_ref dict, py_ref key);
py_pair *py_dict_find_int(py_ref dict, int64_t key);
void py_dict_set(py_context *cx, py_ref dict, py_value key, py_value value);
void py_set_add(py_context *cx, py_ref set, py_value key);
void py_dict_remove(py_context *cx, py_ref dict, py_pair *pair);
/* Whether the key was there. */
bool py_dict_discard(py_context *cx, py_ref dict, py_value key);
void py_dict_update(py_context *cx, py_ref dict, py_ref other);
py_ref py_dict_copy(py_context *cx, const py_type *type, py_ref dict);
void py_dict_clear(py_context *cx, py_ref dict);
/* As clearing does, even if it is frozen. */
void py_dict_empty(py_context *cx, py_ref dict);

/* The next pair at or after `*at`, which starts at zero. Null at the end. */
PY_HOT py_pair *py_dict_next(py_ref dict, int64_t *at) {
    py_dict *self = PY_DICT_OF(dict);
    if (*at < self->first) *at = self->first;
    while (*at < self->used)
        if (self->pairs[(*at)++].hash) return &self->pairs[*at - 1];
    return NULL;
}

/* Likewise backwards, from `used`. */
PY_HOT py_pair *py_dict_previous(py_ref dict, int64_t *at) {
    py_dict *self = PY_DICT_OF(dict);
    if (*at > self->used) *at = self->used;
    while (*at > self->first)
        if (self->pairs[--*at].hash) return &self->pairs[*at];
    return NULL;
}

PY_HOT py_value py_key(py_ref dict, const py_pair *pair) { return py_view(dict->type->key, pair->key); }
PY_HOT py_value py_held(py_ref dict, const py_pair *pair) { return py_view(dict->type->item, pair->value); }

#endif
