#include "tests/support/binaries.h"

#include <elf.h>
#include <lz4.h>
#include <mpack.h>
#include <zlib.h>
#include <zstd.h>

#include "support/text.h"

enum {
    MAX_SECTIONS = 64,
    SYMBOLS = 2 /* the index of .symtab; .strtab is 1, and holds the names of sections too */
};

static blob kept(lf_text *text)
{
    const blob result = {lf_arena_copy(test_arena(), lf_text_string(text), text->length), text->length};
    lf_text_free(text);
    return result;
}

static void put(lf_text *out, uint64_t value, size_t width)
{
    for (size_t i = 0; i < width; i++)
        lf_text_append(out, &(unsigned char){(unsigned char)(value >> 8 * i)}, 1);
}

static void pad(lf_text *out, size_t granule)
{
    while (out->length % granule != 0)
        put(out, 0, 1);
}

typedef struct elf_writer {
    lf_text body, names, symbols;
    Elf64_Shdr sections[MAX_SECTIONS];
    uint16_t count;
} elf_writer;

static uint32_t add_name(elf_writer *elf, const char *prefix, const char *name)
{
    if (elf->names.length == 0)
        put(&elf->names, 0, 1);
    const uint32_t offset = (uint32_t)elf->names.length;
    lf_text_printf(&elf->names, "%s%s", prefix, name);
    put(&elf->names, 0, 1);
    return offset;
}

static void place(elf_writer *elf, Elf64_Shdr *section, blob contents)
{
    section->sh_offset = sizeof(Elf64_Ehdr) + elf->body.length;
    section->sh_size = contents.size;
    lf_text_append(&elf->body, contents.data, contents.size);
    pad(&elf->body, 8);
}

static uint16_t add_section(elf_writer *elf, uint32_t name, uint32_t type, uint32_t info, blob contents)
{
    elf->count = elf->count ? elf->count : SYMBOLS + 1;
    elf->sections[elf->count] = (Elf64_Shdr){.sh_name = name, .sh_type = type, .sh_info = info};
    place(elf, &elf->sections[elf->count], contents);
    return elf->count++;
}

static uint32_t add_symbol(elf_writer *elf, const char *name, unsigned char other, uint16_t section)
{
    if (elf->symbols.length == 0)
        lf_text_append(&elf->symbols, &(Elf64_Sym){0}, sizeof(Elf64_Sym));
    const Elf64_Sym symbol = {add_name(elf, "", name), ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), other, section, 0, 0};
    lf_text_append(&elf->symbols, &symbol, sizeof symbol);
    return (uint32_t)(elf->symbols.length / sizeof symbol - 1);
}

static blob finish_elf(elf_writer *elf, uint16_t machine, unsigned char abi, uint32_t flags)
{
    elf->sections[1] = (Elf64_Shdr){.sh_name = add_name(elf, "", ".strtab"), .sh_type = SHT_STRTAB};
    elf->sections[SYMBOLS] = (Elf64_Shdr){.sh_name = add_name(elf, "", ".symtab"), .sh_type = SHT_SYMTAB, .sh_link = 1};
    place(elf, &elf->sections[1], kept(&elf->names));
    place(elf, &elf->sections[SYMBOLS], kept(&elf->symbols));
    const Elf64_Ehdr header = {.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT, 0, abi},
                               .e_type = ET_EXEC,
                               .e_machine = machine,
                               .e_version = EV_CURRENT,
                               .e_shoff = sizeof header + elf->body.length,
                               .e_flags = flags,
                               .e_ehsize = sizeof header,
                               .e_shentsize = sizeof(Elf64_Shdr),
                               .e_shnum = elf->count,
                               .e_shstrndx = 1};
    lf_text out = {0};
    lf_text_append(&out, &header, sizeof header);
    lf_text_append(&elf->body, elf->sections, elf->count * sizeof(Elf64_Shdr));
    return joined(kept(&out), kept(&elf->body));
}

static void put_attribute(lf_text *out, uint8_t id, const uint32_t *values, size_t count)
{
    put(out, 4U | (uint32_t)id << 8 | 4 * count << 16, 4);
    for (size_t i = 0; i < count; i++)
        put(out, values[i], 4);
}

blob fake_cubin(uint32_t sm, bool new_abi, const fake_kernel *kernels, size_t count)
{
    elf_writer elf = {0};
    lf_text module = {0}, own = {0};
    for (const fake_kernel *k = kernels; k < kernels + count; k++) {
        const uint16_t code =
            add_section(&elf, add_name(&elf, ".text.", k->symbol), SHT_PROGBITS, 0, text_blob("code"));
        const uint32_t symbol = add_symbol(&elf, k->symbol, k->device_function ? 0 : 0x10, code);
        put_attribute(&module, 0x12, (uint32_t[]){symbol, k->stack}, 2);
        if (new_abi) {
            put_attribute(&module, 0x2f, (uint32_t[]){symbol, k->regs}, 2);
            put(&own, 0x4c02 | k->barriers << 16, 4);
        } else {
            elf.sections[code].sh_info = k->regs << 24;
            elf.sections[code].sh_flags = k->barriers << 20;
        }
        if (k->bounds > 0)
            put_attribute(&own, 0x05, (uint32_t[]){k->bounds, 1, 1}, 3);
        add_section(&elf, add_name(&elf, ".nv.info.", k->symbol), SHT_LOPROC, code, kept(&own));
        const uint16_t shared =
            add_section(&elf, add_name(&elf, ".nv.shared.", k->symbol), SHT_NOBITS, code, text_blob(""));
        elf.sections[shared].sh_size = k->shared;
    }
    add_section(&elf, add_name(&elf, "", ".nv.info"), SHT_LOPROC, 0, kept(&module));
    return finish_elf(&elf, EM_CUDA, new_abi ? 8 : 7, new_abi ? sm << 8 : sm);
}

static blob packed(blob plain, uint32_t method)
{
    uLongf room = plain.size + 1024;
    blob result = {lf_arena_alloc(test_arena(), room, 1), 0};
    if (method == FAKE_ZSTD)
        result.size = ZSTD_compress(result.data, room, plain.data, plain.size, 1);
    else if (method == FAKE_LZ4)
        result.size = (size_t)LZ4_compress_default((char *)plain.data, (char *)result.data, (int)plain.size, (int)room);
    else if (compress(result.data, &room, plain.data, plain.size) == Z_OK)
        result.size = room;
    return result;
}

blob fake_fatbin(const fake_entry *entries, size_t count)
{
    lf_text header = {0}, body = {0};
    for (const fake_entry *entry = entries; entry < entries + count; entry++) {
        const uint32_t method = entry->flags & (FAKE_LZ4 | FAKE_ZSTD);
        const blob payload = method ? packed(entry->payload, method) : entry->payload;
        put(&body, entry->kind | 0x1010000U, 4);
        put(&body, 64, 4);
        put(&body, (payload.size + 7) / 8 * 8, 8);
        put(&body, method ? payload.size : 0, 8);
        put(&body, (uint64_t)entry->sm << 32, 8);
        put(&body, 0, 8);
        put(&body, entry->flags | 0x11, 8);
        put(&body, 0, 8);
        put(&body, method ? entry->payload.size : 0, 8);
        lf_text_append(&body, payload.data, payload.size);
        pad(&body, 8);
    }
    put(&header, 0x00100001ba55ed50, 8);
    put(&header, body.length, 8);
    return joined(kept(&header), kept(&body));
}

static void pack(lf_text *out, mpack_token_t token)
{
    mpack_tokbuf_t state;
    char bytes[MPACK_MAX_TOKEN_LEN], *end = bytes;
    mpack_tokbuf_init(&state);
    mpack_write(&state, &end, &(size_t){sizeof bytes}, &token);
    lf_text_append(out, bytes, (size_t)(end - bytes));
}

static void pack_text(lf_text *out, const char *text)
{
    pack(out, mpack_pack_str((uint32_t)strlen(text)));
    lf_text_add(out, text);
}

blob fake_code_object(const char *arch, uint32_t vgprs, uint32_t agprs, uint32_t wave_size, uint32_t rsrc1)
{
    const char *const keys[] = {".vgpr_count", ".agpr_count", ".wavefront_size", ".sgpr_count",
                                ".group_segment_fixed_size"};
    const uint32_t values[] = {vgprs, agprs, wave_size, 8, 4096};
    lf_text metadata = {0}, note = {0}, descriptor = {0};
    pack(&metadata, mpack_pack_map(2));
    pack_text(&metadata, "amdhsa.target");
    pack_text(&metadata, lf_arena_printf(test_arena(), "amdgcn-amd-amdhsa--%s", arch));
    pack_text(&metadata, "amdhsa.kernels");
    pack(&metadata, mpack_pack_array(1));
    pack(&metadata, mpack_pack_map(LF_COUNT(keys) + 1));
    pack_text(&metadata, ".symbol");
    pack_text(&metadata, "k.kd");
    for (size_t i = 0; i < LF_COUNT(keys); i++) {
        pack_text(&metadata, keys[i]);
        pack(&metadata, mpack_pack_uint(values[i]));
    }
    put(&note, 7 | metadata.length << 32, 8);
    put(&note, 32, 4);
    lf_text_append(&note, "AMDGPU\0", 8);
    pad(&metadata, 4);
    for (int word = 0; word < 16; word++)
        put(&descriptor, word == 12 ? rsrc1 : 0, 4);

    elf_writer elf = {0};
    add_section(&elf, add_name(&elf, "", ".note"), SHT_NOTE, 0, joined(kept(&note), kept(&metadata)));
    add_symbol(&elf, "k.kd", 0, add_section(&elf, add_name(&elf, "", ".rodata"), SHT_PROGBITS, 0, kept(&descriptor)));
    return finish_elf(&elf, EM_AMDGPU, 3, 0);
}

blob fake_bundle(const char *const *archs, const blob *objects, size_t count)
{
    enum {
        CODE_START = 512
    };
    lf_text table = {0}, code = {0};
    lf_text_add(&table, "__CLANG_OFFLOAD_BUNDLE__");
    put(&table, count, 8);
    for (size_t i = 0; i < count; i++) {
        const char *id = lf_arena_printf(test_arena(), "hipv4-amdgcn-amd-amdhsa--%s", archs[i]);
        put(&table, CODE_START + code.length, 8);
        put(&table, objects[i].size, 8);
        put(&table, strlen(id), 8);
        lf_text_add(&table, id);
        lf_text_append(&code, objects[i].data, objects[i].size);
        put(&code, 0, 1); /* a bundle need not align its members */
    }
    pad(&table, CODE_START);
    return joined(kept(&table), kept(&code));
}

blob fake_packed_bundle(blob bundle, uint16_t version, bool zlib)
{
    const blob data = packed(bundle, zlib ? 0 : FAKE_ZSTD);
    const size_t width = version == 3 ? 8 : 4;
    lf_text header = {0};
    lf_text_add(&header, "CCOB");
    put(&header, version, 2);
    put(&header, !zlib, 2);
    put(&header, 16 + 2 * width + data.size, version == 1 ? 0 : width);
    put(&header, bundle.size, width);
    put(&header, 0, 8);
    return joined(kept(&header), data);
}

blob fake_host(const char *section, blob contents)
{
    elf_writer elf = {0};
    add_section(&elf, add_name(&elf, "", section), SHT_PROGBITS, 0, contents);
    return finish_elf(&elf, EM_X86_64, 0, 0);
}

blob fake_archive(const blob *members, size_t count)
{
    lf_text out = {0};
    lf_text_add(&out, "!<arch>\n");
    for (size_t i = 0; i < count; i++) {
        lf_text_printf(&out, "m%zu.o/           0           0     0     644     %-10zu`\n", i, members[i].size);
        lf_text_append(&out, members[i].data, members[i].size);
        pad(&out, 2);
    }
    return kept(&out);
}

blob text_blob(const char *text)
{
    return (blob){lf_arena_copy(test_arena(), text, strlen(text) + 1), strlen(text)};
}

blob joined(blob first, blob second)
{
    lf_text out = {0};
    lf_text_append(&out, first.data, first.size);
    lf_text_append(&out, second.data, second.size);
    return kept(&out);
}
