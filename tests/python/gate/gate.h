/* A shared handle whose calls can be held up. Any use of one that was freed aborts. */
typedef struct gate gate;
typedef struct gate_key gate_key;

int gate_new(gate **out);
void gate_free(gate *g);
int gate_live(void);

/* Makes another gate, or with `fail` returns 1. */
int gate_copy(const gate *g, int fail, gate **out);
/* Returns 7 once gate_open has been called. */
int gate_wait(const gate *g);
void gate_await_waiter(void);
void gate_open(void);

void gate_reset(gate *g);
void gate_spend(gate *g);
int gate_key_new(const gate *g, gate_key **out);
void gate_key_free(gate_key *key);
int gate_math_twice(int x);
