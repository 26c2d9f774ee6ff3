/* What a mnemonic says, by the PTX ISA. What is not listed here is marked as unknown, and never guessed at. */
#include <string.h>

#include "readers/ptx/program.h"

typedef struct opcode {
    const char *name;
    lf_ptx_op op;
    int32_t cost;  /* copies vanish in register allocation; division and roots become short routines */
    int32_t flops; /* on a floating-point type */
    uint32_t suffixes;
} opcode;

/* The commonest come first. */
static const opcode opcodes[] = {
    {"mov", LF_OP_MOV, 0, 0, 0},
    {"add", LF_OP_ADD, 1, 1, 0},
    {"ld", LF_OP_LOAD, 0, 0, 0},
    {"mul", LF_OP_MUL, 1, 1, 0},
    {"setp", LF_OP_SETP, 1, 0, 0},
    {"bra", LF_OP_BRANCH, 1, 0, 0},
    {"fma", LF_OP_MAD, 1, 2, 0},
    {"st", LF_OP_STORE, 0, 0, 0},
    {"cvt", LF_OP_CVT, 1, 0, 0},
    {"shl", LF_OP_SHL, 1, 0, 0},
    {"and", LF_OP_AND, 1, 0, 0},
    {"selp", LF_OP_SELP, 1, 0, 0},
    {"sub", LF_OP_SUB, 1, 1, 0},
    {"mad", LF_OP_MAD, 1, 2, 0},
    {"shr", LF_OP_SHR, 1, 0, 0},
    {"or", LF_OP_OR, 1, 0, 0},
    {"xor", LF_OP_XOR, 1, 0, 0},
    {"cvta", LF_OP_CVTA, 0, 0, 0},
    {"shfl", LF_OP_SHUFFLE, 1, 0, 0},
    {"not", LF_OP_NOT, 1, 0, 0},
    {"neg", LF_OP_NEG, 1, 0, 0},
    {"abs", LF_OP_ABS, 1, 0, 0},
    {"min", LF_OP_MIN, 1, 0, 0},
    {"max", LF_OP_MAX, 1, 0, 0},
    {"div", LF_OP_DIV, 16, 1, 0},
    {"rem", LF_OP_REM, 16, 0, 0},
    {"bar", LF_OP_BARRIER, 1, 0, 0},
    {"ret", LF_OP_RETURN, 0, 0, 0},
    {"bfe", LF_OP_BFE, 1, 0, 0},
    {"bfi", LF_OP_BFI, 1, 0, 0},
    {"clz", LF_OP_CLZ, 1, 0, 0},
    {"popc", LF_OP_POPC, 1, 0, 0},
    {"shf", LF_OP_SHF, 1, 0, 0},
    {"prmt", LF_OP_PRMT, 1, 0, 0},
    {"addc", LF_OP_ADD, 1, 0, LF_PTX_CARRY_IN},
    {"subc", LF_OP_SUB, 1, 0, LF_PTX_CARRY_IN},
    {"madc", LF_OP_MAD, 1, 0, LF_PTX_CARRY_IN},
    {"mul24", LF_OP_MUL, 1, 0, LF_PTX_24_BITS},
    {"mad24", LF_OP_MAD, 1, 0, LF_PTX_24_BITS},
    {"sqrt", LF_OP_SQRT, 8, 1, 0},
    {"rcp", LF_OP_RCP, 8, 1, 0},
    {"rsqrt", LF_OP_RSQRT, 1, 1, 0},
    {"ex2", LF_OP_EX2, 1, 1, 0},
    {"lg2", LF_OP_LG2, 1, 1, 0},
    {"sin", LF_OP_SIN, 1, 1, 0},
    {"cos", LF_OP_COS, 1, 1, 0},
    {"tanh", LF_OP_TANH, 1, 1, 0},
    {"copysign", LF_OP_COPYSIGN, 1, 0, 0},
    {"testp", LF_OP_TESTP, 1, 0, 0},
    {"set", LF_OP_SET, 1, 0, 0},
    {"slct", LF_OP_SLCT, 1, 0, 0},
    {"cnot", LF_OP_CNOT, 1, 0, 0},
    {"lop3", LF_OP_LOP3, 1, 0, 0},
    {"sad", LF_OP_SAD, 1, 0, 0},
    {"dp4a", LF_OP_DP4A, 1, 0, 0},
    {"dp2a", LF_OP_DP2A, 1, 0, 0},
    {"vabsdiff2", LF_OP_SAD2, 1, 0, 0},
    {"vabsdiff4", LF_OP_SAD4, 1, 0, 0},
    {"bmsk", LF_OP_BMSK, 1, 0, 0},
    {"szext", LF_OP_SZEXT, 1, 0, 0},
    {"brev", LF_OP_BREV, 1, 0, 0},
    {"bfind", LF_OP_BFIND, 1, 0, 0},
    {"fns", LF_OP_FNS, 1, 0, 0},
    {"isspacep", LF_OP_ISSPACE, 1, 0, 0},
    {"vote", LF_OP_VOTE, 1, 0, 0},
    {"match", LF_OP_MATCH, 1, 0, 0},
    {"redux", LF_OP_REDUX, 1, 0, 0},
    {"activemask", LF_OP_ACTIVEMASK, 1, 0, 0},
    {"elect", LF_OP_ELECT, 1, 0, 0},
    {"ldu", LF_OP_LOAD, 0, 0, 0},
    {"atom", LF_OP_ATOMIC, 0, 0, LF_PTX_STRONG},
    {"red", LF_OP_ATOMIC, 0, 0, LF_PTX_STRONG},
    {"cp", LF_OP_COPY, 0, 0, 0},
    {"tex", LF_OP_UNCOUNTED, 0, 0, 0},
    {"tld4", LF_OP_UNCOUNTED, 0, 0, 0},
    {"suld", LF_OP_UNCOUNTED, 0, 0, 0},
    {"sust", LF_OP_UNCOUNTED, 0, 0, 0},
    {"wmma", LF_OP_UNCOUNTED, 1, 0, 0},
    {"barrier", LF_OP_BARRIER, 1, 0, 0},
    {"membar", LF_OP_FENCE, 1, 0, LF_PTX_ORDERS},
    {"fence", LF_OP_FENCE, 1, 0, LF_PTX_ORDERS},
    {"call", LF_OP_CALL, 1, 0, 0},
    {"brx", LF_OP_SWITCH, 1, 0, 0},
    {"exit", LF_OP_RETURN, 0, 0, 0},
    {"trap", LF_OP_TRAP, 0, 0, 0},
    {"nanosleep", LF_OP_NOP, 1, 0, 0},
    {"prefetch", LF_OP_NOP, 1, 0, 0},
    {"prefetchu", LF_OP_NOP, 1, 0, 0},
    {"applypriority", LF_OP_NOP, 1, 0, 0},
    {"createpolicy", LF_OP_NOP, 1, 0, 0},
    {"griddepcontrol", LF_OP_NOP, 1, 0, 0},
    {"setmaxnreg", LF_OP_NOP, 1, 0, 0},
    {"pmevent", LF_OP_NOP, 1, 0, 0},
};

typedef struct suffix {
    const char *name;
    unsigned value;
} suffix;

enum {
    AT_MOST = LF_LESS | LF_EQUAL,
    AT_LEAST = LF_GREATER | LF_EQUAL,
    UNEQUAL = LF_LESS | LF_GREATER,
    FINITE = LF_REAL_NORMAL | LF_REAL_SUBNORMAL,
    ORDERING = LF_PTX_STRONG | LF_PTX_ORDERS
};

static const suffix comparisons[] = {{"eq", LF_EQUAL},
                                     {"ne", UNEQUAL},
                                     {"lt", LF_LESS},
                                     {"le", AT_MOST},
                                     {"gt", LF_GREATER},
                                     {"ge", AT_LEAST},
                                     {"lo", LF_LESS},
                                     {"ls", AT_MOST},
                                     {"hi", LF_GREATER},
                                     {"hs", AT_LEAST},
                                     {"equ", LF_EQUAL | LF_UNORDERED},
                                     {"neu", UNEQUAL | LF_UNORDERED},
                                     {"ltu", LF_LESS | LF_UNORDERED},
                                     {"leu", AT_MOST | LF_UNORDERED},
                                     {"gtu", LF_GREATER | LF_UNORDERED},
                                     {"geu", AT_LEAST | LF_UNORDERED},
                                     {"nan", LF_UNORDERED},
                                     {"num", UNEQUAL | LF_EQUAL},
                                     {NULL, 0}};
static const suffix tests[] = {{"finite", FINITE},
                               {"infinite", LF_REAL_INFINITE},
                               {"number", FINITE | LF_REAL_INFINITE},
                               {"notanumber", LF_REAL_NAN},
                               {"normal", LF_REAL_NORMAL},
                               {"subnormal", LF_REAL_SUBNORMAL},
                               {NULL, 0}};
static const suffix combinations[] = {{"and", LF_OP_AND}, {"or", LF_OP_OR},   {"xor", LF_OP_XOR},   {"add", LF_OP_ADD},
                                      {"min", LF_OP_MIN}, {"max", LF_OP_MAX}, {"exch", LF_OP_EXCH}, {"cas", LF_OP_CAS},
                                      {"inc", LF_OP_INC}, {"dec", LF_OP_DEC}, {"popc", LF_OP_POPC}, {NULL, 0}};
static const suffix modes[] = {{"up", LF_MODE_UP},       {"down", LF_MODE_DOWN},     {"bfly", LF_MODE_BUTTERFLY},
                               {"idx", LF_MODE_INDEX},   {"all", LF_MODE_ALL},       {"any", LF_MODE_ANY},
                               {"uni", LF_MODE_UNIFORM}, {"ballot", LF_MODE_BALLOT}, {NULL, 0}};
static const suffix permutations[] = {{"f4e", LF_MODE_FORWARD},
                                      {"b4e", LF_MODE_BACKWARD},
                                      {"rc8", LF_MODE_REPLICATE_8},
                                      {"ecl", LF_MODE_CLAMP_LEFT},
                                      {"ecr", LF_MODE_CLAMP_RIGHT},
                                      {"rc16", LF_MODE_REPLICATE_16},
                                      {NULL, 0}};
static const suffix vectors[] = {{"v2", 2}, {"v4", 4}, {"v8", 8}, {NULL, 0}};
static const suffix roundings[] = {
    {"rn", LF_ROUND_NEAREST}, {"rz", LF_ROUND_TO_ZERO}, {"rm", LF_ROUND_DOWN}, {"rp", LF_ROUND_UP}, {NULL, 0}};
static const suffix integer_roundings[] = {
    {"rni", LF_ROUND_NEAREST}, {"rzi", LF_ROUND_TO_ZERO}, {"rmi", LF_ROUND_DOWN}, {"rpi", LF_ROUND_UP}, {NULL, 0}};
/* Those that give 0 are defaults, or hints that change no result. */
static const suffix plain_suffixes[] = {{"lo", 0},
                                        {"wide", LF_PTX_WIDE},
                                        {"to", LF_PTX_TO_SPACE},
                                        {"nc", 0},
                                        {"sync", 0},
                                        {"hi", LF_PTX_HIGH},
                                        {"ftz", LF_PTX_FLUSH},
                                        {"sat", LF_PTX_SATURATE},
                                        {"relu", LF_PTX_RELU},
                                        {"NaN", LF_PTX_KEEP_NAN},
                                        {"satfinite", LF_PTX_FINITE},
                                        {"rna", LF_PTX_TIES_AWAY},
                                        {"abs", LF_PTX_ABSOLUTE},
                                        {"xorsign", LF_PTX_XOR_SIGN},
                                        {"cc", LF_PTX_CARRY_OUT},
                                        {"clamp", LF_PTX_CLAMP},
                                        {"wrap", 0},
                                        {"l", LF_PTX_LEFT},
                                        {"r", 0},
                                        {"shiftamt", LF_PTX_SHIFT_AMOUNT},
                                        {"volatile", LF_PTX_STRONG},
                                        {"relaxed", LF_PTX_STRONG},
                                        {"acquire", ORDERING},
                                        {"release", ORDERING},
                                        {"acq_rel", ORDERING},
                                        {"sc", ORDERING},
                                        {"weak", 0},
                                        {"cta", LF_PTX_BLOCK_SCOPE},
                                        {"gpu", 0},
                                        {"sys", 0},
                                        {"gl", 0},
                                        {"arrive", LF_PTX_ARRIVE},
                                        {"aligned", 0},
                                        {"red", 0},
                                        {"noftz", 0},
                                        {"ca", 0},
                                        {"cg", 0},
                                        {"cs", 0},
                                        {"lu", 0},
                                        {"cv", 0},
                                        {"wb", 0},
                                        {"wt", 0},
                                        {NULL, 0}};

static bool find_suffix(lf_token part, const suffix *suffixes, unsigned *value)
{
    for (; suffixes->name; suffixes++) {
        if (lf_token_is(part, suffixes->name)) {
            *value = suffixes->value;
            return true;
        }
    }
    return false;
}

/* Suffixes that make it another kind of instruction altogether. */
static lf_ptx_op refine(lf_ptx_op op, lf_token part)
{
    if (op == LF_OP_BARRIER && lf_token_is(part, "warp"))
        return LF_OP_WARP_SYNC;
    if (op == LF_OP_CVT && lf_token_is(part, "pack"))
        return LF_OP_PACK;
    if (op == LF_OP_COPY && lf_token_is(part, "bulk"))
        return LF_OP_UNCOUNTED;
    if (op == LF_OP_COPY &&
        (lf_token_is(part, "commit_group") || lf_token_is(part, "wait_group") || lf_token_is(part, "wait_all")))
        return LF_OP_NOP;
    if ((op == LF_OP_UNCOUNTED && lf_token_is(part, "mma")) || (op == LF_OP_COPY && lf_token_is(part, "mbarrier")) ||
        (op == LF_OP_BARRIER && lf_token_is(part, "cluster")))
        return LF_OP_OTHER;
    return op;
}

static bool is_cache_hint(lf_token part)
{
    return part.length > 4 && part.text[0] == 'L' && memcmp(part.text + 2, "::", 2) == 0;
}

static bool decode_type(lf_ptx_type type, lf_ptx_instruction *instruction)
{
    const lf_ptx_op op = instruction->op;
    const bool first = !instruction->type.kind;
    instruction->type = first ? type : instruction->type;
    instruction->source_type = type;
    if (type.bits > 64 || (lf_ptx_only_converts(type) && op != LF_OP_CVT))
        return false;
    if (op == LF_OP_SAD2 || op == LF_OP_SAD4)
        return type.kind == 'u' && type.bits == 32;
    return first || !lf_ptx_is_arithmetic(op) || op == LF_OP_CVT || op == LF_OP_PACK || op == LF_OP_SET ||
           op == LF_OP_SLCT || op == LF_OP_DP4A || op == LF_OP_DP2A;
}

/* False if it is not known. */
static bool decode_suffix(lf_token part, lf_ptx_instruction *instruction)
{
    const lf_ptx_op op = instruction->op;
    unsigned value;
    lf_ptx_type type;
    if (lf_ptx_parse_type(part, &type))
        return decode_type(type, instruction);
    if (lf_ptx_parse_space(part, &instruction->space) || (lf_ptx_is_access(op) && lf_token_is(part, "cluster")))
        return true;
    if ((op == LF_OP_SETP || op == LF_OP_SET) && find_suffix(part, comparisons, &instruction->comparison))
        return true;
    if (find_suffix(part, plain_suffixes, &value)) {
        instruction->suffixes |= value;
    } else if (find_suffix(part, roundings, &value)) {
        instruction->rounding = (lf_ptx_rounding)value;
    } else if (find_suffix(part, vectors, &value)) {
        instruction->vector = (int32_t)value;
    } else if (find_suffix(part, op == LF_OP_PRMT ? permutations : modes, &value)) {
        instruction->mode = (lf_ptx_mode)value;
    } else if (find_suffix(part, combinations, &value)) {
        instruction->combine = (lf_ptx_op)value;
    } else if (find_suffix(part, integer_roundings, &value)) {
        instruction->rounding = (lf_ptx_rounding)value;
        instruction->suffixes |= LF_PTX_TO_INTEGER;
    } else if (lf_token_is(part, "approx") || lf_token_is(part, "full")) {
        instruction->cost = 1;
    } else {
        instruction->op = refine(op, part);
        return instruction->op != op || op == LF_OP_NOP || op == LF_OP_FENCE || is_cache_hint(part) ||
               (op == LF_OP_COPY && lf_token_is(part, "async")) ||
               (op == LF_OP_TESTP && find_suffix(part, tests, &instruction->comparison));
    }
    return true;
}

void lf_ptx_decode(lf_token mnemonic, lf_ptx_instruction *instruction)
{
    static const opcode other = {"", LF_OP_OTHER, 1, 0, 0};
    instruction->name = mnemonic;
    const lf_token name = lf_token_next_part(&mnemonic);
    const opcode *found = &other;
    for (size_t i = 0; i < LF_COUNT(opcodes) && found == &other; i++)
        if (lf_token_is(name, opcodes[i].name))
            found = &opcodes[i];
    instruction->op = found->op;
    instruction->cost = found->cost;
    instruction->suffixes = found->suffixes;
    instruction->vector = 1;
    for (lf_token part; (part = lf_token_next_part(&mnemonic)).length > 0;)
        if (!decode_suffix(part, instruction))
            instruction->suffixes |= LF_PTX_UNKNOWN;
    if (lf_ptx_is_real(instruction->type))
        instruction->flops = found->flops * (instruction->type.paired ? 2 : 1);
}
