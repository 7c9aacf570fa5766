#include "corners.h"

#include <stdlib.h>
#include <string.h>

struct node { int number; };
struct tree { node *nodes[8]; size_t count; int32_t cells[2]; int words; char word[2]; };
struct cell { int size; };

enum answer corner_echo(enum answer match, int scratch, Option option, u8 Self) {
    return match + scratch + option.self + option.type + option.Some + Self;
}

tree *corner_tree_new(void) { return calloc(1, sizeof(tree)); }
void corner_tree_free(tree *tree) {
    while (tree->count) free(tree->nodes[--tree->count]);
    free(tree);
}
node *corner_node_new(int number) { return memcpy(malloc(sizeof(node)), &number, sizeof number); }
void corner_node_free(node *node) { free(node); }
int corner_node_number(const node *node) { return node->number; }
void corner_node_set(node *node, int number) { node->number = number; }
node *corner_node_view(node *first, node *const *others, size_t count, node *maybe) {
    int sum = first->number + (maybe ? maybe->number : 0);
    while (count) sum += others[--count]->number;
    return corner_node_new(sum);
}
int corner_node_finish(node *node, struct node **result) {
    if (node->number < 0) return 1;
    *result = corner_node_new(node->number + 1);
    free(node);
    return 0;
}
void corner_tree_take(tree *tree, node *maybe) {
    if (maybe) tree->nodes[tree->count++] = maybe;
}
tree *corner_tree_of(node *root) {
    tree *made = corner_tree_new();
    corner_tree_take(made, root);
    return made;
}
int corner_tree_total(const tree *tree) {
    int sum = tree->cells[0] + tree->cells[1];
    for (size_t i = 0; i < tree->count; i++) sum += tree->nodes[i]->number;
    return sum;
}
node *corner_tree_first(tree *tree) { return tree->nodes[0]; }
int32_t *corner_tree_cells(tree *tree) { return tree->cells; }
void corner_tree_both(tree *tree, node **first, const char **name) { *first = tree->nodes[0], *name = "oak"; }
int corner_tree_word(tree *tree, const char **word) {
    tree->word[0] = (char)('a' + tree->words);
    *word = tree->word;
    return ++tree->words > 2 ? 2 : 0;
}
void corner_cell_grow(cell *cell) { cell->size++; }

int corner_visit(visit visit, void *user) {
    cell one = {0}, *cells[] = {&one, &one};
    uint8_t out[2] = {0};
    visit(user, &one, cells, 2, out, 2, NULL, (const char *[]){"a", "\xff", NULL});
    return 10 * one.size + out[1];
}
int corner_chain(unary first, unary second) { return second(first(1)); }
int corner_make(maker maker, void *user) {
    node *made = maker ? maker(user, 4) : NULL;
    int number = made ? made->number : -1;
    free(made);
    return number;
}

shape corner_flip(shape shape) {
    shape.lit = !shape.lit, shape.depth = -shape.depth, shape.size++;
    shape.corners[1].y++, shape.matrix[1][0] *= 2, shape.id[2]++;
    return shape;
}

static job kept;
static int extra;
int corner_submit(const job *job) {
    if (!job->count) return 1;
    job->out[0] = 1;
    extra = (int)(strlen(job->words[job->count - 1]) + strlen(job->file)) + job->node->number;
    kept = *job;
    return 0;
}
int corner_run(int number) {
    number = kept.hook(kept.user, number + extra);
    kept.release(kept.user);
    return number;
}
int corner_fill(uint8_t *buffer, size_t size, const int *maybe, const shape *shape) {
    if (buffer) memset(buffer, maybe ? *maybe : 9, size);
    return (int)size + (shape ? shape->depth : 0);
}
