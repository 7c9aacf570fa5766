/* Combinations that the kit does not have, and names and comments that are awkward in Rust. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef unsigned char u8;
typedef struct Option { int self, type, Some; } Option;
enum answer { ANSWER_NONE, ANSWER_SELF, ANSWER_UNKNOWN, ANSWER_2D, ANSWER_SAME = 0 };
typedef void (*release)(void *);
#define NEVER ((release)-1)
#define WIDE u"é"

/** A comment that must not run:
 *
 *     panic!("indented");
 *
 * ```
 * panic!("fenced");
 * ```
 * ~~~rust
 * - a [link], <b>, a_b, _c_, http://example.org/x and `code [0]`
 * lazily continued
 * 1. numbered
 */
enum answer corner_echo(enum answer match, int scratch, Option option, u8 Self);

typedef struct node node;
typedef struct tree tree;
typedef struct cell cell;

tree *corner_tree_new(void);
void corner_tree_free(tree *tree);
node *corner_node_new(int number);
void corner_node_free(node *node);
int corner_node_number(const node *node);
void corner_node_set(node *node, int number);
node *corner_node_view(node *first, node *const *others, size_t count, node *maybe);
int corner_node_finish(node *node, struct node **result);
void corner_tree_take(tree *tree, node *maybe);
tree *corner_tree_of(node *root);
int corner_tree_total(const tree *tree);
node *corner_tree_first(tree *tree);
int32_t *corner_tree_cells(tree *tree);
void corner_tree_both(tree *tree, node **first, const char **name);
int corner_tree_word(tree *tree, const char **word);
void corner_cell_grow(cell *cell);

typedef void (*visit)(void *user, cell *one, cell **cells, int count, uint8_t *out, size_t size,
                      const char *note, const char *const *words);
typedef node *(*maker)(void *user, size_t index);
int corner_visit(visit visit, void *user);
typedef int (*unary)(int number);
int corner_chain(unary first, unary second);
int corner_make(maker maker, void *user);

typedef struct __attribute__((packed)) shape {
    char tag;
    unsigned lit : 1;
    int depth : 5;
    struct { int16_t x, y; } corners[2];
    float matrix[2][2];
    uint8_t id[3];
    size_t size;
} shape;
shape corner_flip(shape shape);

typedef int (*hook)(void *user, int number);
typedef struct job {
    const char *const *words;
    size_t count;
    const node *node;
    uint8_t *out;
    size_t room;
    const char *file;
    hook hook;
    void *user;
    void (*release)(void *user);
} job;
int corner_submit(const job *job);
int corner_run(int number);
int corner_fill(uint8_t *buffer, size_t size, const int *maybe, const shape *shape);
