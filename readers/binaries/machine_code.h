/* A glance at machine code: enough to tell a stub from a kernel that works, and no disassembly. */
#ifndef READERS_BINARIES_MACHINE_CODE_H
#define READERS_BINARIES_MACHINE_CODE_H

#include "readers/binaries/bytes.h"
#include "readers/builds/stubs.h"

/* `code` is the kernel's section. `outside_call` is what a call that leaves the section does. */
lf_body lf_sass_body(lf_bytes code, int64_t sm_number, lf_effect outside_call);
/* `code` starts at the kernel's entry. */
lf_body lf_amdgpu_body(lf_bytes code, const char *arch);

#endif
