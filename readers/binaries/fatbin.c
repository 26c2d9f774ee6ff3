/* NVIDIA's fat binary: a header, then an entry for each cubin, PTX text or LTO-IR module. */
#include <inttypes.h>
#include <stdio.h>

#include "readers/binaries/binary.h"

enum {
    HEADER_SIZE = 16,
    HEADER_OWN_SIZE = 6,
    HEADER_BODY_SIZE = 8,

    ENTRY_SIZE = 64,
    SHORTEST_ENTRY = 48, /* from before compression */
    ENTRY_KIND = 0,
    ENTRY_OWN_SIZE = 4,
    ENTRY_PAYLOAD_SIZE = 8,
    ENTRY_PACKED_SIZE = 16, /* the payload without its padding */
    ENTRY_SM = 28,
    ENTRY_FLAGS = 40,
    ENTRY_UNPACKED_SIZE = 56,

    KIND_PTX = 1,
    KIND_CUBIN = 2,
    KIND_LTO_IR = 8,

    FLAG_LZ4 = 0x2000,
    FLAG_ZSTD = 0x8000,
    FLAG_ARCH_SPECIFIC = 0x100000,
    FLAG_FAMILY_SPECIFIC = 0x200000
};

static const lf_target *entry_target(lf_build *build, lf_open_module *module, lf_bytes entry)
{
    const uint16_t kind = lf_u16(entry, ENTRY_KIND);
    if (kind != KIND_PTX && kind != KIND_CUBIN && kind != KIND_LTO_IR)
        return NULL;
    const uint64_t flags = lf_u64(entry, ENTRY_FLAGS);
    const lf_code_kind code = kind == KIND_CUBIN ? LF_CODE_MACHINE : kind == KIND_PTX ? LF_CODE_PTX : LF_CODE_IR;
    static const char *const prefixes[] = {[LF_CODE_MACHINE] = "sm", [LF_CODE_PTX] = "compute", [LF_CODE_IR] = "lto"};
    const char *suffix = flags & FLAG_FAMILY_SPECIFIC ? "f" : "";
    char arch[32];
    snprintf(arch, sizeof arch, "%s_%" PRIu32 "%s", prefixes[code], lf_u32(entry, ENTRY_SM),
             flags & FLAG_ARCH_SPECIFIC ? "a" : suffix);
    return lf_build_target(build, module, arch, code);
}

static lf_image entry_image(lf_bytes entry, uint64_t payload, const lf_module *module, const lf_target *target)
{
    const bool ptx = target->code == LF_CODE_PTX;
    lf_image image = {.what = ptx ? "PTX" : "cubin", .read = ptx ? lf_read_ptx_image : lf_read_cubin};
    const uint64_t flags = lf_u64(entry, ENTRY_FLAGS), packed = lf_u32(entry, ENTRY_PACKED_SIZE);
    image.module = module;
    image.target = target;
    image.offset = payload;
    image.size = lf_u64(entry, ENTRY_PAYLOAD_SIZE);
    if (flags & (FLAG_LZ4 | FLAG_ZSTD)) {
        image.packing = flags & FLAG_ZSTD ? LF_PACKING_ZSTD : LF_PACKING_LZ4;
        image.size = packed > 0 && packed < image.size ? packed : image.size;
        image.unpacked_size = lf_u64(entry, ENTRY_UNPACKED_SIZE);
    }
    return image;
}

/*
 * Adds the module's targets or, with `add_images`, its images, of which all the targets decide which are wanted.
 * Returns the offset of the first entry that does not fit, or `end`.
 */
static uint64_t walk_entries(const lf_binary_scan *scan, lf_open_module *module, uint64_t at, uint64_t end,
                             bool add_images)
{
    while (at < end) {
        unsigned char buffer[ENTRY_SIZE];
        const lf_bytes entry = lf_scan_peek(scan, at, buffer, sizeof buffer);
        const uint64_t own = lf_u32(entry, ENTRY_OWN_SIZE), payload = lf_u64(entry, ENTRY_PAYLOAD_SIZE);
        if (own < SHORTEST_ENTRY || !lf_within(at + own, payload, end))
            break;
        const lf_target *target = entry_target(scan->build, module, entry);
        if (add_images && target && target->code != LF_CODE_IR) {
            lf_image image = entry_image(entry, at + own, &module->module, target);
            image.spare = !lf_build_wants(scan->build, &module->module, target);
            lf_scan_add(scan, image);
        }
        at += own + payload;
    }
    return at;
}

uint64_t lf_scan_fatbin(const lf_binary_scan *scan, uint64_t offset)
{
    unsigned char buffer[HEADER_SIZE];
    const lf_bytes header = lf_scan_peek(scan, offset, buffer, sizeof buffer);
    const uint64_t body = offset + lf_u16(header, HEADER_OWN_SIZE), size = lf_u64(header, HEADER_BODY_SIZE);
    if (header.size < HEADER_SIZE || body < offset + HEADER_SIZE) {
        lf_build_problem(scan->build, scan->path, "the fat binary at byte %" PRIu64 " has no whole header", offset);
        return 0;
    }
    lf_open_module *module = lf_build_module(scan->build, scan->path, LF_VENDOR_NVIDIA);
    if (!module)
        return 0;
    const bool whole = lf_within(body, size, scan->end);
    const uint64_t end = whole ? body + size : scan->end;
    const uint64_t reached = walk_entries(scan, module, body, end, false);
    walk_entries(scan, module, body, end, true);
    if (!whole)
        lf_build_problem(scan->build, scan->path,
                         "the fat binary at byte %" PRIu64 " is cut off: it claims %" PRIu64 " bytes, and has %" PRIu64,
                         offset, size, scan->end - offset - HEADER_SIZE);
    else if (reached != end)
        lf_build_problem(scan->build, scan->path,
                         "the fat binary at byte %" PRIu64 " is corrupt: its entry at byte %" PRIu64 " does not fit",
                         offset, reached);
    return whole && reached == end ? end : 0;
}
