#include "readers/binaries/linkage.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

static void list_needed(lf_arena *arena, Elf *elf, Elf_Scn *section, const GElf_Shdr *header, lf_list *needed)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry); i++) {
        const char *name = entry.d_tag == DT_NEEDED ? elf_strptr(elf, header->sh_link, entry.d_un.d_val) : NULL;
        if (name)
            lf_list_push(arena, needed, lf_arena_string(arena, name));
    }
}

lf_linkage lf_read_linkage(lf_arena *arena, const char *path)
{
    lf_linkage linkage = {0};
    (void)elf_version(EV_CURRENT);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    Elf *elf = descriptor >= 0 ? elf_begin(descriptor, ELF_C_READ, NULL) : NULL;
    size_t names = 0;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; elf && elf_getshdrstrndx(elf, &names) == 0 && (section = elf_nextscn(elf, section)) &&
                                  gelf_getshdr(section, &header);) {
        linkage.has_cuda_code |= lf_same_text(elf_strptr(elf, names, header.sh_name), ".nv_fatbin");
        if (header.sh_type == SHT_DYNAMIC)
            list_needed(arena, elf, section, &header, &linkage.needed);
    }
    elf_end(elf);
    if (descriptor >= 0)
        close(descriptor);
    return linkage;
}

const char *lf_needed_library(const lf_linkage *linkage, const char *start)
{
    for (size_t i = 0; i < linkage->needed.count; i++)
        if (lf_after_prefix(linkage->needed.items[i], start))
            return linkage->needed.items[i];
    return NULL;
}
