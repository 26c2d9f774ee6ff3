/* Clang's offload bundle, plain or compressed: a table of targets, then a code object for each. */
#include <inttypes.h>

#include "readers/binaries/binary.h"
#include "readers/builds/stubs.h"
#include "support/text.h"

enum {
    TABLE_COUNT = sizeof LF_BUNDLE_MAGIC - 1,
    TABLE_START = TABLE_COUNT + 8,
    ROW_SIZE = 24, /* before its id */
    MAX_ID = 127,
    MAX_TABLE_SIZE = TABLE_START + LF_MAX_TARGETS * (ROW_SIZE + MAX_ID),

    PACKED_HEADER_SIZE = 32,
    METHOD_ZLIB = 0,
    METHOD_ZSTD = 1
};

typedef struct row {
    uint64_t offset, size;
    char id[MAX_ID + 1]; /* "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-" */
} row;

typedef struct table {
    lf_bytes bytes;
    uint64_t at, left;
} table;

static table open_table(lf_bytes bytes)
{
    const bool whole = bytes.size >= TABLE_START && lf_u64(bytes, TABLE_COUNT) <= LF_MAX_TARGETS;
    return (table){bytes, whole ? TABLE_START : bytes.size, whole ? lf_u64(bytes, TABLE_COUNT) : 1};
}

/* At the end of a sound table, `left` is 0. */
static bool next_row(table *rows, row *next)
{
    const lf_bytes id = lf_slice(rows->bytes, rows->at + ROW_SIZE, lf_u64(rows->bytes, rows->at + 16));
    if (rows->left == 0 || !id.data || id.size > MAX_ID)
        return false;
    *next = (row){lf_u64(rows->bytes, rows->at), lf_u64(rows->bytes, rows->at + 8), ""};
    memcpy(next->id, id.data, id.size);
    rows->at += ROW_SIZE + id.size;
    rows->left--;
    return true;
}

/* NULL for the host's row, which is empty or holds host code. */
static const lf_target *row_target(lf_build *build, lf_open_module *module, const row *entry, lf_bytes code)
{
    const char *arch = strstr(entry->id, "-gfx");
    arch = arch ? arch : strstr(entry->id, "-amdgcnspirv");
    if (!arch || entry->size == 0)
        return NULL;
    const bool compiled = !lf_has_magic(code, "BC\xc0\xde") && !strstr(arch, "spirv");
    return lf_build_target(build, module, arch + 1, compiled ? LF_CODE_MACHINE : LF_CODE_IR);
}

/* If a kernel from `first` on does no work, the targets that were not wanted tell whether it is a stub. */
static void find_stubs(lf_build *build, lf_open_module *module, lf_bytes bytes, size_t first)
{
    size_t suspect = first;
    while (suspect < build->kernels.count && !lf_may_be_stub(build->kernels.items[suspect]))
        suspect++;
    if (suspect == build->kernels.count)
        return;
    lf_build side = lf_start_side_build();
    row entry;
    for (table rows = open_table(bytes); side.arena && next_row(&rows, &entry);) {
        const lf_bytes code = lf_slice(bytes, entry.offset, entry.size);
        const lf_image part = {.module = &module->module, .target = row_target(build, module, &entry, code)};
        if (code.data && part.target && part.target->code == LF_CODE_MACHINE &&
            !lf_build_wants(build, part.module, part.target))
            lf_read_code_object(&side, &part, code);
    }
    lf_mark_stubs(build, first, &side.kernels);
    if (!side.arena || lf_arena_failed(side.arena))
        lf_arena_set_failed(build->arena);
    lf_arena_free(side.arena);
}

static const char *read_bundle(lf_build *build, const lf_image *image, lf_bytes bytes)
{
    if (!lf_has_magic(bytes, LF_BUNDLE_MAGIC))
        return "it holds no bundle";
    lf_open_module *module = lf_build_module(build, image->path, LF_VENDOR_AMD);
    row entry;
    for (table rows = open_table(bytes); module && next_row(&rows, &entry);)
        row_target(build, module, &entry, lf_slice(bytes, entry.offset, entry.size));

    const size_t first = build->kernels.count;
    table rows = open_table(bytes);
    while (module && next_row(&rows, &entry)) {
        const lf_bytes code = lf_slice(bytes, entry.offset, entry.size);
        const lf_image part = {.module = &module->module, .target = row_target(build, module, &entry, code)};
        if (!part.target || !lf_build_wants(build, part.module, part.target))
            continue;
        const char *problem = code.data ? lf_read_code_object(build, &part, code) : "it is cut off";
        if (problem)
            lf_build_problem(build, image->path, "the %s code in the bundle at byte %" PRIu64 " cannot be read: %s",
                             part.target->arch, image->offset, problem);
    }
    find_stubs(build, module, bytes, first);
    return module && rows.left > 0 ? "its table is cut off or corrupt" : NULL;
}

uint64_t lf_scan_bundle(const lf_binary_scan *scan, uint64_t offset)
{
    unsigned char buffer[MAX_TABLE_SIZE];
    table rows = open_table(lf_scan_peek(scan, offset, buffer, sizeof buffer));
    uint64_t size = 0;
    bool whole = true;
    for (row entry; next_row(&rows, &entry);) {
        const bool inside = lf_within(entry.offset, entry.size, scan->end - offset);
        if (inside && entry.offset + entry.size > size)
            size = entry.offset + entry.size;
        whole &= inside;
    }
    size = size > rows.at ? size : rows.at;
    if (rows.left > 0 || !whole)
        lf_build_problem(scan->build, scan->path, "the bundle at byte %" PRIu64 " is cut off or corrupt", offset);
    if (rows.left == 0)
        lf_scan_add(scan, (lf_image){.what = "bundle", .read = read_bundle, .offset = offset, .size = size});
    return rows.left == 0 && whole ? offset + size : 0;
}

uint64_t lf_scan_packed_bundle(const lf_binary_scan *scan, uint64_t offset)
{
    unsigned char buffer[PACKED_HEADER_SIZE];
    const lf_bytes header = lf_scan_peek(scan, offset, buffer, sizeof buffer);
    const uint16_t version = lf_u16(header, 4), method = lf_u16(header, 6);
    if (version > 3 || method > METHOD_ZSTD) {
        lf_build_problem(scan->build, scan->path,
                         "the bundle at byte %" PRIu64
                         " is compressed in a way that is not known (version %d, method %d)",
                         offset, version, method);
        return 0;
    }
    /* Version 1 has no total size, version 2 adds it, and version 3 widens both sizes. A hash of 8 bytes follows. */
    const size_t width = version == 3 ? 8 : 4;
    const uint64_t unpacked_at = version == 1 ? 8 : 8 + width, data = unpacked_at + width + 8;
    const uint64_t unpacked = lf_unsigned_at(header, unpacked_at, width),
                   at_most = data + unpacked + unpacked / 64 + 1024;
    const uint64_t left = scan->end - offset;
    const uint64_t total = version > 1 ? lf_unsigned_at(header, 8, width) : left < at_most ? left : at_most;
    if (total < data || !lf_within(offset, total, scan->end)) {
        lf_build_problem(scan->build, scan->path, "the compressed bundle at byte %" PRIu64 " is cut off or corrupt",
                         offset);
        return 0;
    }
    lf_scan_add(scan, (lf_image){.what = "bundle",
                                 .read = read_bundle,
                                 .offset = offset + data,
                                 .size = total - data,
                                 .unpacked_size = unpacked,
                                 .packing = method == METHOD_ZLIB ? LF_PACKING_ZLIB : LF_PACKING_ZSTD});
    return version == 1 ? 0 : offset + total;
}
