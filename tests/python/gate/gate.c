#include "gate.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

struct gate {
    atomic_int alive;
};
struct gate_key {
    const gate *lock;
};

static atomic_int live, waiting, opened;

static void check(const gate *g) {
    if (!g->alive) abort();
}

int gate_new(gate **out) {
    *out = malloc(sizeof **out);
    (*out)->alive = 1;
    live++;
    return 0;
}

/* The memory stays, so that no new gate hides a late use. */
void gate_free(gate *g) {
    if (!atomic_exchange(&g->alive, 0)) abort();
    live--;
}

int gate_live(void) { return live; }

int gate_copy(const gate *g, int fail, gate **out) {
    sched_yield();
    check(g);
    return fail ? 1 : gate_new(out);
}

int gate_wait(const gate *g) {
    waiting = 1;
    while (!atomic_exchange(&opened, 0)) sched_yield();
    check(g);
    return 7;
}

void gate_await_waiter(void) {
    while (!atomic_exchange(&waiting, 0)) sched_yield();
}

void gate_open(void) { opened = 1; }

void gate_reset(gate *g) { check(g); }

void gate_spend(gate *g) { gate_free(g); }

int gate_key_new(const gate *g, gate_key **out) {
    *out = malloc(sizeof **out);
    (*out)->lock = g;
    return 0;
}

void gate_key_free(gate_key *key) {
    check(key->lock);
    free(key);
}

int gate_math_twice(int x) { return 2 * x; }
