/* The kernels of a cubin. The attribute numbers are those that `cuobjdump -elf` prints as EIATTR_*. */
#include <stdio.h>
#include <stdlib.h>

#include "model/targets.h"
#include "readers/binaries/device_elf.h"
#include "readers/binaries/machine_code.h"
#include "support/text.h"

enum {
    NEW_ABI_VERSION = 8,
    OLD_FLAG_ARCH_SPECIFIC = 0x800,
    NEW_FLAG_ARCH_SPECIFIC = 0x8,
    SYMBOL_IS_KERNEL = 0x10, /* in st_other; device functions lack it */
    SECTION_INFO = 0x70000000,
    SECTION_COMPAT = 0x70000086,
    COMPAT_ARCH_SPECIFIC = 0x09,
    FORMAT_SIZED = 4,

    MAX_THREADS = 0x05,
    EXTERNS = 0x0f,
    REQNTID = 0x10,
    FRAME_SIZE = 0x11,
    MIN_STACK_SIZE = 0x12,
    REGCOUNT = 0x2f,
    CUDA_API_VERSION = 0x37,
    CTA_PER_CLUSTER = 0x3d,
    EXPLICIT_CLUSTER = 0x3e,
    MAX_CLUSTER_RANK = 0x3f,
    VRC_CTA_INIT_COUNT = 0x4a,
    NUM_BARRIERS = 0x4c,
    ANNOTATIONS = 0x55,
    BLOCKS_ARE_CLUSTERS = 0x5b,

    ANNOTATION_SPILL = 1,
    FIRST_API_MARKING_SPILLS = 130
};

typedef struct attribute {
    uint8_t id;
    uint16_t value;
    lf_bytes data;
} attribute;

typedef struct cubin {
    lf_device_elf file;
    int64_t sm_number;
    lf_kernel_record **by_symbol, **by_code; /* the kernel of each symbol and of each section of code, or NULL */
    lf_bytes *externs;                       /* by section of code, the symbols outside the cubin that it calls */
    bool has_functions;                      /* in sections of their own, which a kernel may call */
} cubin;

/* Takes one from the front of `rest`. At the end of a sound section, nothing is left. */
static bool next_attribute(lf_bytes *rest, attribute *next)
{
    if (rest->size < 4)
        return false;
    *next = (attribute){.id = rest->data[1], .value = lf_u16(*rest, 2)};
    next->data = lf_slice(*rest, 4, rest->data[0] == FORMAT_SIZED ? next->value : 0);
    if (!next->data.data)
        return false;
    *rest = lf_slice(*rest, 4 + next->data.size, rest->size - 4 - next->data.size);
    return true;
}

static void name_target(const lf_device_elf *file, char *arch, size_t size)
{
    const uint32_t flags = file->header.e_flags;
    const bool new_abi = file->header.e_ident[EI_ABIVERSION] >= NEW_ABI_VERSION;
    bool specific = flags & (new_abi ? NEW_FLAG_ARCH_SPECIFIC : OLD_FLAG_ARCH_SPECIFIC);
    lf_elf_section section;
    attribute next;
    for (size_t i = 1; i < file->section_count && lf_device_elf_section(file, i, &section); i++)
        while (section.header.sh_type == SECTION_COMPAT && next_attribute(&section.bytes, &next))
            specific |= next.id == COMPAT_ARCH_SPECIFIC && (next.value & 0xff) != 0;
    snprintf(arch, size, "sm_%u%s", (new_abi ? flags >> 8 : flags) & 0xff, specific ? "a" : "");
}

static const char *find_kernels(lf_build *build, cubin *c)
{
    if (!c->file.symbols)
        return "it has no symbol table";
    for (size_t i = 1; i < c->file.symbol_count; i++) {
        GElf_Sym symbol;
        lf_elf_section code;
        const char *name = lf_device_elf_symbol(&c->file, i, &symbol);
        if (!name)
            return "its symbol table is corrupt";
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF)
            continue;
        if (!(symbol.st_other & SYMBOL_IS_KERNEL)) {
            c->has_functions |= symbol.st_value == 0;
            continue;
        }
        if (symbol.st_shndx >= c->file.section_count || !lf_device_elf_section(&c->file, symbol.st_shndx, &code))
            return "a kernel's code is in no section";
        /* A second symbol for the same code is an alias. */
        lf_kernel_record *record = c->by_code[symbol.st_shndx] ? NULL : lf_build_record(build, name);
        if (!record)
            continue;
        c->by_symbol[i] = c->by_code[symbol.st_shndx] = record;
        /* Older toolkits keep these two in spare bits of the section header. Attributes override them. */
        record->built.regs = code.header.sh_info >> 24 ? (int64_t)(code.header.sh_info >> 24) : LF_UNKNOWN;
        record->kernel.barriers = (int64_t)(code.header.sh_flags >> 20 & 0x1f);
        record->kernel.static_smem = 0;
        record->built.unlinked = c->file.header.e_type == ET_REL;
    }
    return NULL;
}

/* In .nv.info, where each attribute is a symbol's index and a value. */
static void apply_module_attribute(const cubin *c, const attribute *next)
{
    const uint32_t index = lf_u32(next->data, 0), value = lf_u32(next->data, 4);
    lf_kernel_record *record = next->data.size >= 8 && index < c->file.symbol_count ? c->by_symbol[index] : NULL;
    if (!record)
        return;
    lf_built_kernel *built = &record->built;
    if (next->id == REGCOUNT) {
        built->regs = value;
    } else if (next->id == MIN_STACK_SIZE) {
        built->dynamic_stack = value == UINT32_MAX;
        built->stack = built->dynamic_stack ? LF_UNKNOWN : (int64_t)value;
    } else if (next->id == FRAME_SIZE) {
        record->kernel.local_memory = value;
        if (!lf_known(built->stack) && !built->dynamic_stack)
            built->stack = value;
    }
}

/* Pairs of a kind and an instruction's offset. Other kinds may be longer, so the count ends at one. */
static int64_t count_spills(lf_bytes annotations)
{
    size_t count = 0;
    while (lf_u32(annotations, 8 * count) == ANNOTATION_SPILL)
        count++;
    return (int64_t)count;
}

static void apply_kernel_attribute(lf_kernel_record *record, const attribute *next)
{
    const lf_dim3 shape = {lf_u32(next->data, 0), lf_u32(next->data, 4), lf_u32(next->data, 8)};
    int64_t *spills = &record->built.spill_instructions;
    if (next->id == MAX_THREADS)
        record->kernel.launch_bounds = lf_shape_volume(shape);
    else if (next->id == REQNTID)
        record->kernel.required_block = shape;
    else if (next->id == CTA_PER_CLUSTER)
        record->built.required_cluster = shape;
    else if (next->id == EXPLICIT_CLUSTER)
        record->kernel.needs_cluster = true;
    else if (next->id == MAX_CLUSTER_RANK)
        record->kernel.max_cluster_size = shape.x;
    else if (next->id == BLOCKS_ARE_CLUSTERS)
        record->kernel.grid_counts_clusters = true;
    else if (next->id == VRC_CTA_INIT_COUNT) /* tcgen05.alloc sets it */
        record->kernel.uses_tensor_memory = (next->value & 0xff) > 0;
    else if (next->id == NUM_BARRIERS)
        record->kernel.barriers = next->value & 0xff;
    else if (next->id == CUDA_API_VERSION && shape.x >= FIRST_API_MARKING_SPILLS)
        *spills = lf_or(*spills, 0);
    else if (next->id == ANNOTATIONS && count_spills(next->data) > 0)
        *spills = lf_or(*spills, 0) + count_spills(next->data);
}

static const char *apply_section(const cubin *c, lf_elf_section *section)
{
    const size_t code = section->header.sh_info;
    lf_kernel_record *record = code < c->file.section_count ? c->by_code[code] : NULL;
    if (record && lf_after_prefix(section->name, ".nv.shared.")) {
        const int64_t size = section->header.sh_size > INT64_MAX ? INT64_MAX : (int64_t)section->header.sh_size;
        record->kernel.static_smem = record->built.unlinked ? size : lf_without_reserve(size, c->sm_number);
    }
    if (section->header.sh_type != SECTION_INFO || !lf_after_prefix(section->name, ".nv.info"))
        return NULL;
    if (!section->bytes.data)
        return "a section of attributes lies outside it";
    const bool of_module = strcmp(section->name, ".nv.info") == 0;
    for (attribute next; next_attribute(&section->bytes, &next);) {
        if (of_module)
            apply_module_attribute(c, &next);
        else if (record && next.id == EXTERNS)
            c->externs[code] = next.data;
        else if (record)
            apply_kernel_attribute(record, &next);
    }
    return section->bytes.size > 0 ? "a section of attributes is corrupt" : NULL;
}

/* A call does not name its target, so it is known only where all that the kernel can call is alike. */
static lf_effect outside_call(const cubin *c, lf_bytes externs)
{
    bool prints = false;
    for (size_t at = 0; at < externs.size; at += 4) {
        GElf_Sym symbol;
        const char *name = lf_device_elf_symbol(&c->file, lf_u32(externs, at), &symbol);
        if (!lf_same_text(name, "vprintf") && !lf_same_text(name, "__assertfail"))
            return LF_EFFECT_UNKNOWN;
        prints |= lf_same_text(name, "vprintf");
    }
    return externs.size == 0 || c->has_functions ? LF_EFFECT_UNKNOWN : prints ? LF_EFFECT_PRINT : LF_EFFECT_TRAP;
}

static const char *read_kernels(lf_build *build, const lf_image *image, cubin *c)
{
    const char *problem = find_kernels(build, c);
    for (size_t i = 1; !problem && i < c->file.section_count; i++) {
        lf_elf_section section;
        problem = lf_device_elf_section(&c->file, i, &section) ? apply_section(c, &section) : "a section has no name";
    }
    for (size_t i = 1; !problem && i < c->file.section_count; i++) {
        lf_elf_section code;
        if (c->by_code[i] && lf_device_elf_section(&c->file, i, &code))
            c->by_code[i]->body = lf_sass_body(code.bytes, c->sm_number, outside_call(c, c->externs[i]));
        lf_build_add(build, c->by_code[i], image->module, image->target);
    }
    return problem;
}

static const char *read_opened(lf_build *build, lf_image image, cubin *c)
{
    char arch[16] = "";
    if (!image.module)
        name_target(&c->file, arch, sizeof arch);
    if (!lf_place_image(build, &image, LF_VENDOR_NVIDIA, arch))
        return NULL;
    c->sm_number = lf_sm_number(image.target->arch);
    c->by_symbol = calloc(c->file.symbol_count + c->file.section_count, sizeof(lf_kernel_record *));
    c->externs = calloc(c->file.section_count, sizeof *c->externs);
    c->by_code = c->by_symbol ? c->by_symbol + c->file.symbol_count : NULL;
    const char *problem =
        c->by_symbol && c->externs ? read_kernels(build, &image, c) : "there is not enough memory for it";
    free(c->externs);
    free(c->by_symbol);
    return problem;
}

const char *lf_read_cubin(lf_build *build, const lf_image *image, lf_bytes bytes)
{
    cubin c = {0};
    const char *problem = lf_device_elf_open(&c.file, bytes, EM_CUDA);
    problem = problem ? problem : read_opened(build, *image, &c);
    elf_end(c.file.elf);
    return problem;
}
