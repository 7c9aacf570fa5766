#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "world.h"

#include "text.h"

#include <pthread.h>
#include <stdlib.h>

/* A call uses this much stack before it asks how much there is. It leaves a margin, and takes at most so
 * much. */
enum { STACK_UNASKED = 32 << 10, STACK_MARGIN = 128 << 10, STACK_MOST = 64 << 20 };

struct py_world {
    pthread_rwlock_t state;
    bool changing;
    pthread_mutex_t guard; /* Of `idle`. */
    py_context *idle;
    py_ref globals;
    py_ref *frozen;
    size_t frozen_count, frozen_room;
};

py_world *py_world_new(void) {
    py_world *world = calloc(1, sizeof *world);
    if (!world) return NULL;
    pthread_rwlock_init(&world->state, NULL);
    pthread_mutex_init(&world->guard, NULL);
    return world;
}

void py_world_free(py_world *world) {
    py_context *cx = world ? world->idle : NULL;
    if (!world) return;
    if (cx) {
        for (py_context *other = cx->next; other; other = other->next)
            while (other->cyclic.next != &other->cyclic) py_move_link(other->cyclic.next, &cx->cyclic);
        py_release(cx, world->globals);
        for (size_t at = 0; at < world->frozen_count; at++) py_empty(cx, world->frozen[at]);
        /* Freeing a cycle can leave another with nothing that refers to it. */
        for (size_t before = SIZE_MAX, left;; before = left) {
            py_collect(cx);
            left = 0;
            for (py_link *link = cx->cyclic.next; link != &cx->cyclic; link = link->next) left++;
            if (!left || left == before) break;
        }
        for (size_t at = 0; at < world->frozen_count; at++) py_discard(cx, world->frozen[at]);
    }
    while ((cx = world->idle)) {
        world->idle = cx->next;
        py_trim(cx);
        free(cx);
    }
    pthread_rwlock_destroy(&world->state);
    pthread_mutex_destroy(&world->guard);
    free(world->frozen);
    free(world);
}

py_context *py_enter(py_world *world) {
    py_context *cx;
    pthread_mutex_lock(&world->guard);
    if ((cx = world->idle)) world->idle = cx->next;
    pthread_mutex_unlock(&world->guard);
    if (!cx) {
        if (!(cx = calloc(1, sizeof *cx))) return NULL;
        cx->world = world;
        cx->cyclic.previous = cx->cyclic.next = &cx->cyclic;
    }
    cx->stack_limit = (char *)((uintptr_t)__builtin_frame_address(0) - STACK_UNASKED);
    cx->stack_known = false;
    if ((cx->exclusive = __atomic_load_n(&world->changing, __ATOMIC_ACQUIRE))) {
        pthread_rwlock_wrlock(&world->state);
    } else {
        pthread_rwlock_rdlock(&world->state);
        if (__atomic_load_n(&world->changing, __ATOMIC_ACQUIRE)) py_claim_state(cx);
    }
    cx->globals = world->globals;
    return cx;
}

void py_leave(py_context *cx) {
    py_world *world = cx->world;
    PY_CLEAR(cx->error);
    if (cx->until_collection < 0) py_collect(cx);
    pthread_rwlock_unlock(&world->state);
    pthread_mutex_lock(&world->guard);
    cx->next = world->idle, world->idle = cx;
    pthread_mutex_unlock(&world->guard);
}

void py_claim_state(py_context *cx) {
    if (cx->exclusive) return;
    cx->exclusive = true;
    __atomic_store_n(&cx->world->changing, true, __ATOMIC_RELEASE);
    py_pause(cx);
    py_resume(cx);
}

void py_pause(py_context *cx) {
    if (cx->exclusive) pthread_rwlock_unlock(&cx->world->state);
}

void py_resume(py_context *cx) {
    if (cx->exclusive) pthread_rwlock_wrlock(&cx->world->state);
}

static void freeze_one(py_ref object, void *context) {
    py_context *cx = context;
    py_world *world = cx->world;
    if (!object || !object->count) return;
    if (world->frozen_count == world->frozen_room) {
        py_ref *grown = realloc(world->frozen, (2 * world->frozen_room + 64) * sizeof *grown);
        if (!grown) return py_claim_state(cx);
        world->frozen = grown, world->frozen_room = 2 * world->frozen_room + 64;
    }
    if (object->type->kind == PY_STR || object->type->kind == PY_BYTES) py_str_hash(object);
    if (object->type->flags & PY_CYCLIC) py_move_link(PY_LINK_OF(object), NULL);
    object->count = 0;
    world->frozen[world->frozen_count++] = object;
}

void py_set_globals(py_context *cx, py_ref globals, bool freeze) {
    py_world *world = cx->world;
    cx->globals = world->globals = globals;
    if (!freeze) return py_claim_state(cx);
    freeze_one(globals, cx);
    for (size_t at = 0; at < world->frozen_count; at++) py_visit(world->frozen[at], freeze_one, cx);
}

/* The lowest address of this thread's stack, or zero. */
static uintptr_t stack_bottom(void) {
#if defined(__linux__)
    pthread_attr_t attributes;
    void *bottom = NULL;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes)) return 0;
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
    return (uintptr_t)bottom;
#elif defined(__APPLE__)
    return (uintptr_t)pthread_get_stackaddr_np(pthread_self()) - pthread_get_stacksize_np(pthread_self());
#elif defined(_WIN32)
    __declspec(dllimport) void __stdcall GetCurrentThreadStackLimits(uintptr_t *, uintptr_t *);
    uintptr_t bottom, top;
    GetCurrentThreadStackLimits(&bottom, &top);
    return bottom;
#else
    return 0;
#endif
}

bool py_stack_is_full(py_context *cx) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (!cx->stack_known) {
        uintptr_t bottom = stack_bottom();
        cx->stack_known = true;
        if (bottom && bottom < here && here - bottom > STACK_MARGIN) {
            cx->stack_limit =
                (char *)(here - bottom > STACK_MOST ? here - STACK_MOST : bottom + STACK_MARGIN);
            return false;
        }
    }
    py_raise(cx, &py_RecursionError, "maximum recursion depth exceeded");
    return true;
}
