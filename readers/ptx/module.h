/* The outline of a PTX module: its kernels, functions, variables and source files. */
#ifndef READERS_PTX_MODULE_H
#define READERS_PTX_MODULE_H

#include "readers/place.h"
#include "readers/ptx/lexer.h"
#include "support/map.h"

enum {
    LF_PTX_MAX_SIZE = 1 << 30
};

typedef enum lf_ptx_space {
    LF_SPACE_GENERIC,
    LF_SPACE_GLOBAL,
    LF_SPACE_SHARED,
    LF_SPACE_LOCAL,
    LF_SPACE_CONSTANT,
    LF_SPACE_PARAMETER
} lf_ptx_space;

typedef struct lf_ptx_type {
    /*
     * 's', 'u', 'b', 'f' (single or double), 'h' (half), 'g' (bfloat16), 'p' (predicate), or 0 for none. Only
     * conversions have 't' (tf32), and '4' and '5' (bytes with that many bits of exponent).
     */
    char kind;
    bool paired;  /* two values side by side, as in f16x2 */
    int32_t bits; /* of both */
} lf_ptx_type;

static inline bool lf_ptx_only_converts(lf_ptx_type type)
{
    return type.kind == 't' || type.kind == '4' || type.kind == '5';
}

static inline bool lf_ptx_is_real(lf_ptx_type type)
{
    return type.kind == 'f' || type.kind == 'h' || type.kind == 'g' || lf_ptx_only_converts(type);
}

typedef struct lf_ptx_variable {
    lf_token name;
    lf_ptx_space space;
    lf_ptx_type type;
    int64_t bytes;     /* 0 for an array whose size the launch gives */
    int64_t parameter; /* its index among the kernel's parameters, or LF_UNKNOWN */
    bool array;
    const lf_lexer *initializer; /* after the equals sign, or NULL */
    bool is_private;             /* to its module, when that is linked with others */
    bool is_external;            /* another module defines it */
} lf_ptx_variable;

/* A .func that has a body. */
typedef struct lf_ptx_function {
    lf_list results, parameters; /* of lf_ptx_variable */
    lf_lexer body;
    size_t body_size;
    int64_t address; /* what a pointer to it holds */
    bool is_private;
} lf_ptx_function;

typedef struct lf_ptx_kernel {
    const char *symbol;
    lf_list parameters; /* of lf_ptx_variable */
    lf_dim3 required_block, largest_block, required_cluster;
    int64_t largest_cluster; /* or LF_UNKNOWN */
    bool explicit_cluster, blocks_are_clusters;
    lf_lexer body; /* after the opening brace */
    size_t body_size;
} lf_ptx_kernel;

typedef struct lf_ptx {
    const char *name;
    const char *text;   /* with a NUL after it */
    const char *target; /* "sm_90a", or NULL */
    lf_list kernels, all_functions;
    lf_map variables, functions; /* by name */
    lf_map files;                /* paths by their int64_t number */
} lf_ptx;

/* Finds the module's kernels, whose bodies are read later. `name` appears in messages. Free it with lf_free. */
lf_status lf_ptx_parse(const char *name, const char *text, size_t size, const lf_ptx **ptx, lf_error *error);
/* One module from a list of one or more, which then need not last. */
lf_status lf_ptx_link(const lf_list *units, const lf_ptx **ptx, lf_error *error);
size_t lf_ptx_kernel_count(const lf_ptx *ptx);
/* NULL past the last kernel. */
const char *lf_ptx_kernel_symbol(const lf_ptx *ptx, size_t kernel);

/* By its first .loc, which NVIDIA's compilers put at the name in its definition. The file is NULL if there is none. */
lf_place lf_ptx_kernel_place(const lf_ptx *ptx, const lf_ptx_kernel *kernel);

/* These two take one part of a dotted word. */
bool lf_ptx_parse_space(lf_token part, lf_ptx_space *space);
bool lf_ptx_parse_type(lf_token part, lf_ptx_type *type);

/* Whether the token starts a declaration such as ".shared .align 4 .b8 tile[4096]". */
bool lf_ptx_declares(lf_token token);
/* Takes one, up to any initialiser. The name is empty if it is malformed. */
lf_ptx_variable lf_ptx_read_variable(lf_lexer *lexer);
/* Takes one with its further names, initialisers and semicolon. Gives a list of lf_ptx_variable. */
lf_list lf_ptx_read_declaration(lf_arena *arena, lf_lexer *lexer);

#endif
