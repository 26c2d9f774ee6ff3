/* One kernel's instructions, decoded. Each call has its own copy of the function, entered and left by branches. */
#ifndef READERS_PTX_PROGRAM_H
#define READERS_PTX_PROGRAM_H

#include "readers/ptx/module.h"

enum {
    LF_PTX_MAX_OPERANDS = 1024, /* of one instruction */
    LF_PTX_MAX_SCOPES = 64,     /* nested braces */
    LF_PTX_NONE = -1
};

typedef enum lf_ptx_op {
    LF_OP_OTHER, /* not known here */
    LF_OP_NOP,   /* a hint, or a wait for what has happened already */
    /* Functions of one thread's operands. */
    LF_OP_MOV,
    LF_OP_CVT,
    LF_OP_CVTA,
    LF_OP_ISSPACE,
    LF_OP_ADD,
    LF_OP_SUB,
    LF_OP_NEG,
    LF_OP_MUL,
    LF_OP_MAD,
    LF_OP_DIV,
    LF_OP_REM,
    LF_OP_ABS,
    LF_OP_MIN,
    LF_OP_MAX,
    LF_OP_SAD,
    LF_OP_DP4A,
    LF_OP_DP2A,
    LF_OP_SAD2, /* vabsdiff2 */
    LF_OP_SAD4, /* vabsdiff4 */
    LF_OP_PACK, /* cvt.pack */
    LF_OP_AND,
    LF_OP_OR,
    LF_OP_XOR,
    LF_OP_NOT,
    LF_OP_CNOT,
    LF_OP_LOP3,
    LF_OP_SHL,
    LF_OP_SHR,
    LF_OP_SHF,
    LF_OP_PRMT,
    LF_OP_BFE,
    LF_OP_BFI,
    LF_OP_BMSK,
    LF_OP_SZEXT,
    LF_OP_BREV,
    LF_OP_CLZ,
    LF_OP_POPC,
    LF_OP_BFIND,
    LF_OP_FNS,
    LF_OP_COPYSIGN,
    LF_OP_SQRT,
    LF_OP_RCP,
    LF_OP_RSQRT,
    LF_OP_EX2,
    LF_OP_LG2,
    LF_OP_SIN,
    LF_OP_COS,
    LF_OP_TANH,
    LF_OP_TESTP,
    LF_OP_SETP,
    LF_OP_SET,
    LF_OP_SELP,
    LF_OP_SLCT,
    /* Among the lanes of a warp. */
    LF_OP_SHUFFLE,
    LF_OP_VOTE,
    LF_OP_MATCH,
    LF_OP_REDUX,
    LF_OP_ACTIVEMASK,
    LF_OP_ELECT,
    LF_OP_WARP_SYNC,
    /* Accesses. */
    LF_OP_LOAD,
    LF_OP_STORE,
    LF_OP_ATOMIC,
    LF_OP_COPY, /* cp.async, from global to shared memory */
    /* The rest. */
    LF_OP_UNCOUNTED, /* reaches memory other than by an address per thread: textures, bulk copies, fragments */
    LF_OP_FENCE,
    LF_OP_BARRIER,
    LF_OP_CALL, /* of a function that could not be copied in */
    LF_OP_BRANCH,
    LF_OP_SWITCH, /* only while parsing, which turns it into comparisons and branches */
    LF_OP_RETURN,
    LF_OP_TRAP,
    /* Only as what an atomic does. */
    LF_OP_EXCH,
    LF_OP_CAS,
    LF_OP_INC,
    LF_OP_DEC
} lf_ptx_op;

static inline bool lf_ptx_is_arithmetic(lf_ptx_op op)
{
    return op >= LF_OP_MOV && op <= LF_OP_SLCT;
}

static inline bool lf_ptx_is_collective(lf_ptx_op op)
{
    return op >= LF_OP_SHUFFLE && op <= LF_OP_WARP_SYNC;
}

static inline bool lf_ptx_is_access(lf_ptx_op op)
{
    return op >= LF_OP_LOAD && op <= LF_OP_COPY;
}

/* A comparison is the set of outcomes for which it holds. */
enum {
    LF_LESS = 1,
    LF_EQUAL = 2,
    LF_GREATER = 4,
    LF_UNORDERED = 8
};

/* The test of testp is the set of classes for which it holds. */
enum {
    LF_REAL_NORMAL = 1, /* which zero is too */
    LF_REAL_SUBNORMAL = 2,
    LF_REAL_INFINITE = 4,
    LF_REAL_NAN = 8
};

/* Suffixes. */
enum {
    LF_PTX_HIGH = 1 << 0,
    LF_PTX_WIDE = 1 << 1,
    LF_PTX_24_BITS = 1 << 2,
    LF_PTX_SATURATE = 1 << 3,
    LF_PTX_FLUSH = 1 << 4, /* subnormal numbers count as zero */
    LF_PTX_RELU = 1 << 5,
    LF_PTX_KEEP_NAN = 1 << 6,
    LF_PTX_TO_INTEGER = 1 << 7, /* rounds to a whole number */
    LF_PTX_CARRY_IN = 1 << 8,
    LF_PTX_CARRY_OUT = 1 << 9,
    LF_PTX_CLAMP = 1 << 10,
    LF_PTX_LEFT = 1 << 11,
    LF_PTX_SHIFT_AMOUNT = 1 << 12,
    LF_PTX_TO_SPACE = 1 << 13,
    LF_PTX_STRONG = 1 << 14,      /* volatile, or with a memory order: meant to be seen by other threads */
    LF_PTX_ORDERS = 1 << 15,      /* acquires or releases */
    LF_PTX_BLOCK_SCOPE = 1 << 16, /* .cta */
    LF_PTX_ARRIVE = 1 << 17,
    LF_PTX_UNKNOWN = 1 << 18, /* a suffix or a special register that is not known here */
    LF_PTX_FINITE = 1 << 19,  /* what is too large becomes the largest finite number */
    LF_PTX_TIES_AWAY = 1 << 20,
    LF_PTX_ABSOLUTE = 1 << 21,
    LF_PTX_XOR_SIGN = 1 << 22
};

typedef enum lf_ptx_rounding {
    LF_ROUND_NEAREST,
    LF_ROUND_TO_ZERO,
    LF_ROUND_DOWN,
    LF_ROUND_UP
} lf_ptx_rounding;

/* Of a shuffle, a vote, a match or a permutation. */
typedef enum lf_ptx_mode {
    LF_MODE_NONE,
    LF_MODE_UP,
    LF_MODE_DOWN,
    LF_MODE_BUTTERFLY,
    LF_MODE_INDEX,
    LF_MODE_ALL,
    LF_MODE_ANY,
    LF_MODE_UNIFORM,
    LF_MODE_BALLOT,
    LF_MODE_FORWARD,
    LF_MODE_BACKWARD,
    LF_MODE_REPLICATE_8,
    LF_MODE_CLAMP_LEFT,
    LF_MODE_CLAMP_RIGHT,
    LF_MODE_REPLICATE_16
} lf_ptx_mode;

/* The first four come in threes, for x, y and z. */
typedef enum lf_ptx_special {
    LF_SPECIAL_THREAD = 0,
    LF_SPECIAL_BLOCK = 3,
    LF_SPECIAL_BLOCK_SIZE = 6,
    LF_SPECIAL_GRID_SIZE = 9,
    LF_SPECIAL_LANE = 12,
    LF_SPECIAL_WARP = 13,
    LF_SPECIAL_LANE_MASK = 14, /* eq, lt, le, gt and ge */
    LF_SPECIAL_WORKSPACE = 19, /* the high and low half of the address at which a cooperative launch has its barrier */
    LF_SPECIAL_DYNAMIC_SMEM = 21,
    LF_SPECIAL_CARRY = 22,
    LF_SPECIAL_COUNT = 23
} lf_ptx_special;

typedef enum lf_ptx_operand_kind {
    LF_OPERAND_CONSTANT,
    LF_OPERAND_REGISTER, /* the special registers have the first numbers */
    LF_OPERAND_VARIABLE  /* its address */
} lf_ptx_operand_kind;

typedef struct lf_ptx_operand {
    lf_ptx_operand_kind kind;
    bool negated;  /* a predicate */
    int32_t index; /* of the register or the variable */
    int64_t value; /* the constant, or an offset */
} lf_ptx_operand;

typedef struct lf_ptx_instruction {
    lf_ptx_op op;
    lf_ptx_type type, source_type; /* the first and the last that it names */
    lf_ptx_space space;
    uint32_t suffixes;
    lf_ptx_rounding rounding;
    lf_ptx_mode mode;
    lf_ptx_op combine; /* how a comparison joins a third operand; what an atomic or a reduction does */
    unsigned comparison;
    bool guarded;
    int32_t vector; /* elements in an access */
    int32_t cost;   /* about how many machine instructions it becomes, memory accesses aside */
    int32_t flops;
    lf_ptx_operand guard;
    const lf_ptx_operand *results, *inputs; /* with vectors flattened */
    int32_t result_count, input_count;
    /* Of a call of a function that is not in the module: the variables of its results, and then of its arguments. */
    const lf_ptx_operand *call_operands;
    int32_t call_result_count, call_operand_count;
    int32_t target;     /* the instruction that a branch goes to */
    lf_token name;      /* the mnemonic; or the function or special register that is not known */
    int64_t file, line; /* from .loc, or LF_UNKNOWN */
    int64_t ptx_line;
} lf_ptx_instruction;

/* A variable that a kernel names. The parameters of calls count as local. */
typedef struct lf_ptx_storage {
    lf_ptx_variable declared;
    const lf_ptx_operand *elements; /* of its initialiser; or NULL if it has none, or one that is not understood */
    int64_t element_count;
} lf_ptx_storage;

typedef struct lf_ptx_program {
    const lf_ptx *module;
    const lf_ptx_kernel *kernel;
    const lf_ptx_instruction *const *instructions; /* the last does not go on to another */
    int32_t instruction_count;
    const lf_ptx_storage *const *variables; /* the kernel's parameters first */
    int32_t variable_count;
    int32_t register_count;
    bool reads[LF_SPECIAL_COUNT];
    bool reads_warp_size;
} lf_ptx_program;

lf_status lf_ptx_read_program(lf_arena *arena, const lf_ptx *module, const lf_ptx_kernel *kernel,
                              lf_ptx_program *program, lf_error *error);

/* Fills in all that a mnemonic such as "ld.global.nc.v4.f32" says. */
void lf_ptx_decode(lf_token mnemonic, lf_ptx_instruction *instruction);

lf_place lf_ptx_place(lf_arena *arena, const lf_ptx_program *program, int32_t instruction);

#endif
