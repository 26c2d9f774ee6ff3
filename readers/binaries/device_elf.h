/* A cubin or AMD code object in memory, opened through libelf. */
#ifndef READERS_BINARIES_DEVICE_ELF_H
#define READERS_BINARIES_DEVICE_ELF_H

#include <gelf.h>

#include "readers/binaries/binary.h"

typedef struct lf_device_elf {
    Elf *elf;
    lf_bytes bytes;
    GElf_Ehdr header;
    size_t section_count, section_names;
    Elf_Data *symbols; /* NULL if there are none */
    size_t symbol_count, symbol_names;
} lf_device_elf;

typedef struct lf_elf_section {
    const char *name;
    GElf_Shdr header;
    lf_bytes bytes; /* `data` is NULL if the file does not hold them */
} lf_elf_section;

/* Returns what is wrong, or NULL. Either way, elf_end(file->elf) closes it. */
const char *lf_device_elf_open(lf_device_elf *file, lf_bytes bytes, uint16_t machine);
bool lf_device_elf_section(const lf_device_elf *file, size_t index, lf_elf_section *section);
/* The symbol's name, or NULL if it cannot be read. */
const char *lf_device_elf_symbol(const lf_device_elf *file, size_t index, GElf_Sym *symbol);

/* For an image that is a module by itself: makes that module, with this one target. False if it is not to be read. */
bool lf_place_image(lf_build *build, lf_image *image, lf_vendor vendor, const char *arch);

#endif
