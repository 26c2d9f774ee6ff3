/*
 * Loops are found as by Tarjan: from the innermost header outwards, walk back from the edges that return to it, and
 * fold each loop found into its header. An edge into the middle of a loop is left out of that, and still followed.
 */
#include "analysis/flow/graph.h"

#include "support/error.h"

typedef struct edge {
    int32_t from;
    struct edge *next;
} edge;

typedef struct node {
    lf_ptx_block block; /* whose links are indices of nodes until the end */
    edge edges[2];      /* its own, as members of the lists of their targets */
    edge *predecessors;
    int32_t entered, left; /* by the depth-first search: its number, from 1, and the last number given below it */
    int32_t tried;         /* successors that the search has taken */
    int32_t folded_into;
    int32_t parent; /* the header of the loop around it, not counting its own */
    bool header;
    int32_t first_member, next_member;
    int32_t position;
} node;

typedef struct graph_search {
    node *nodes;
    int32_t count;
    int32_t *preorder, *postorder, *stack;
    int32_t reached, placed;
} graph_search;

static bool ends_block(const lf_ptx_instruction *instruction)
{
    return instruction->op == LF_OP_BRANCH || instruction->op == LF_OP_RETURN || instruction->op == LF_OP_TRAP;
}

/* Gives each instruction the number of its block, and returns how many there are. */
static int32_t number_blocks(const lf_ptx_program *program, int32_t *block_of)
{
    for (int32_t i = 0; i + 1 < program->instruction_count; i++) {
        if (ends_block(program->instructions[i]))
            block_of[i + 1] = 1;
        if (program->instructions[i]->op == LF_OP_BRANCH)
            block_of[program->instructions[i]->target] = 1;
    }
    block_of[0] = 0;
    for (int32_t i = 1; i < program->instruction_count; i++)
        block_of[i] += block_of[i - 1];
    return block_of[program->instruction_count - 1] + 1;
}

static void link_blocks(graph_search *b, const lf_ptx_program *program, const int32_t *block_of)
{
    for (int32_t i = 0; i < program->instruction_count; i++)
        b->nodes[block_of[i]].block.end = i + 1;
    for (int32_t i = 0; i < b->count; i++) {
        node *n = &b->nodes[i];
        const lf_ptx_instruction *last = program->instructions[n->block.end - 1];
        n->block.first = i > 0 ? b->nodes[i - 1].block.end : 0;
        n->block.taken = last->op == LF_OP_BRANCH ? block_of[last->target] : LF_PTX_NONE;
        n->block.next = !ends_block(last) || last->guarded ? i + 1 : LF_PTX_NONE;
        n->folded_into = i;
        n->parent = n->first_member = LF_PTX_NONE;
    }
}

static void search(graph_search *b)
{
    int32_t depth = 1, finished = 0;
    b->stack[0] = b->preorder[0] = 0;
    b->nodes[0].entered = b->reached = 1;
    while (depth > 0) {
        const int32_t from = b->stack[depth - 1];
        node *n = &b->nodes[from];
        if (n->tried == 2) {
            n->left = b->reached;
            b->postorder[finished++] = b->stack[--depth];
            continue;
        }
        edge *link = &n->edges[n->tried];
        const int32_t to = n->tried++ == 0 ? n->block.taken : n->block.next;
        if (to == LF_PTX_NONE)
            continue;
        *link = (edge){from, b->nodes[to].predecessors};
        b->nodes[to].predecessors = link;
        if (b->nodes[to].entered == 0) {
            b->preorder[b->reached] = b->stack[depth++] = to;
            b->nodes[to].entered = ++b->reached;
        }
    }
}

static bool descends(const node *n, const node *ancestor)
{
    return n->entered >= ancestor->entered && n->entered <= ancestor->left;
}

static int32_t representative(graph_search *b, int32_t i)
{
    while (b->nodes[i].folded_into != i) {
        b->nodes[i].folded_into = b->nodes[b->nodes[i].folded_into].folded_into;
        i = b->nodes[i].folded_into;
    }
    return i;
}

static void fold_loop(graph_search *b, int32_t header)
{
    int32_t depth = 1;
    b->stack[0] = header;
    while (depth > 0) {
        for (const edge *e = b->nodes[b->stack[--depth]].predecessors; e; e = e->next) {
            if (!descends(&b->nodes[e->from], &b->nodes[header]))
                continue;
            b->nodes[header].header = true;
            const int32_t member = representative(b, e->from);
            if (member != header) {
                b->nodes[member].folded_into = b->nodes[member].parent = header;
                b->stack[depth++] = member;
            }
        }
    }
}

/* Numbers a list of siblings, each loop with all its members. False if they nest too deeply. */
static bool place(graph_search *b, int32_t first, int32_t depth)
{
    for (int32_t i = first; i != LF_PTX_NONE; i = b->nodes[i].next_member) {
        node *n = &b->nodes[i];
        n->position = b->placed++;
        if (!n->header)
            continue;
        if (depth == LF_PTX_MAX_LOOP_DEPTH || !place(b, n->first_member, depth + 1))
            return false;
        n->block.loop_end = b->placed;
    }
    return true;
}

static bool arrange(graph_search *b)
{
    int32_t first = LF_PTX_NONE;
    for (int32_t i = 0; i < b->reached; i++) { /* prepending, which leaves each list in reverse postorder */
        node *n = &b->nodes[b->postorder[i]];
        int32_t *list = n->parent == LF_PTX_NONE ? &first : &b->nodes[n->parent].first_member;
        n->next_member = *list;
        *list = b->postorder[i];
    }
    return place(b, first, 0);
}

static int32_t position_of(const graph_search *b, int32_t i)
{
    return i == LF_PTX_NONE ? LF_PTX_NONE : b->nodes[i].position;
}

lf_status lf_ptx_build_graph(lf_arena *arena, const lf_ptx_program *program, lf_ptx_graph *graph, lf_error *error)
{
    int32_t *block_of = lf_arena_alloc(arena, (size_t)program->instruction_count, sizeof *block_of);
    if (!block_of)
        return lf_fail_memory(error);
    graph_search b = {.count = number_blocks(program, block_of)};
    const size_t count = (size_t)b.count;
    lf_ptx_block *blocks = lf_arena_alloc(arena, count, sizeof *blocks);
    b.nodes = lf_arena_alloc(arena, count, sizeof *b.nodes);
    b.preorder = lf_arena_alloc(arena, 3 * count, sizeof *b.preorder);
    if (!blocks || !b.nodes || !b.preorder)
        return lf_fail_memory(error);
    b.postorder = b.preorder + count;
    b.stack = b.postorder + count;

    link_blocks(&b, program, block_of);
    search(&b);
    for (int32_t i = b.reached - 1; i >= 0; i--)
        fold_loop(&b, b.preorder[i]);
    if (!arrange(&b))
        return lf_fail_at(error, program->module->name, program->kernel->body.token.line,
                          "loops may nest at most %d deep", LF_PTX_MAX_LOOP_DEPTH);
    for (int32_t i = 0; i < b.reached; i++) {
        const node *n = &b.nodes[b.preorder[i]];
        lf_ptx_block *block = &blocks[n->position];
        *block = n->block;
        block->taken = position_of(&b, n->block.taken);
        block->next = position_of(&b, n->block.next);
        block->outer_loop = position_of(&b, n->parent);
        block->loop = n->header ? n->position : block->outer_loop;
    }
    *graph = (lf_ptx_graph){blocks, b.reached};
    return LF_OK;
}
