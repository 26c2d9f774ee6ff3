#include "readers/binaries/device_elf.h"

enum {
    MOST_OVERLAP = 16
};

static void find_symbols(lf_device_elf *file)
{
    for (size_t i = 1; i < file->section_count; i++) {
        Elf_Scn *section = elf_getscn(file->elf, i);
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        file->symbols = elf_getdata(section, NULL);
        file->symbol_names = header.sh_link;
        file->symbol_count =
            file->symbols ? file->symbols->d_size / gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT) : 0;
        return;
    }
}

/* Sections and names that overlap would let a small file cost any amount of time and memory. */
static bool overlaps_itself(const lf_device_elf *file)
{
    const uint64_t budget = MOST_OVERLAP * (uint64_t)file->bytes.size;
    uint64_t spent = 0;
    for (size_t i = 1; i < file->section_count && spent <= budget; i++) {
        GElf_Shdr header;
        if (gelf_getshdr(elf_getscn(file->elf, i), &header) &&
            (header.sh_type == SHT_NOTE || header.sh_type >= SHT_LOPROC))
            spent += lf_slice(file->bytes, header.sh_offset, header.sh_size).size;
    }
    for (size_t i = 1; i < file->symbol_count && spent <= budget; i++) {
        GElf_Sym symbol;
        const char *name = lf_device_elf_symbol(file, i, &symbol);
        spent += name ? strlen(name) : 0;
    }
    return spent > budget;
}

const char *lf_device_elf_open(lf_device_elf *file, lf_bytes bytes, uint16_t machine)
{
    *file = (lf_device_elf){.bytes = bytes};
    if (!lf_has_magic(bytes, ELFMAG))
        return "it is no ELF file";
    const bool wide = bytes.size > EI_CLASS && bytes.data[EI_CLASS] == ELFCLASS64;
    const uint64_t table = wide ? lf_u64(bytes, offsetof(Elf64_Ehdr, e_shoff)) : 0;
    if (table > bytes.size)
        return "it is cut off before its section table";
    file->elf = elf_memory((char *)bytes.data, bytes.size);
    if (!file->elf || !gelf_getehdr(file->elf, &file->header) || file->header.e_ident[EI_DATA] != ELFDATA2LSB)
        return "its ELF header is cut off or corrupt";
    if (file->header.e_machine != machine)
        return "it is for another kind of processor";
    if (elf_getshdrnum(file->elf, &file->section_count) != 0 || file->section_count == 0 ||
        elf_getshdrstrndx(file->elf, &file->section_names) != 0)
        return "its section table is cut off or corrupt";
    find_symbols(file);
    return overlaps_itself(file) ? "its sections or names overlap" : NULL;
}

bool lf_device_elf_section(const lf_device_elf *file, size_t index, lf_elf_section *section)
{
    if (!gelf_getshdr(elf_getscn(file->elf, index), &section->header))
        return false;
    section->name = elf_strptr(file->elf, file->section_names, section->header.sh_name);
    section->bytes = lf_slice(file->bytes, section->header.sh_offset, section->header.sh_size);
    return section->name != NULL;
}

const char *lf_device_elf_symbol(const lf_device_elf *file, size_t index, GElf_Sym *symbol)
{
    if (index >= file->symbol_count || !gelf_getsym(file->symbols, (int)index, symbol))
        return NULL;
    return elf_strptr(file->elf, file->symbol_names, symbol->st_name);
}

bool lf_place_image(lf_build *build, lf_image *image, lf_vendor vendor, const char *arch)
{
    if (image->module)
        return true;
    lf_open_module *module = lf_build_module(build, image->path, vendor);
    image->target = lf_build_target(build, module, arch, LF_CODE_MACHINE);
    image->module = module ? &module->module : NULL;
    return image->target && lf_build_wants(build, image->module, image->target);
}
