/* PTX for tests that have no compiler. */
#ifndef TESTS_SUPPORT_PTX_H
#define TESTS_SUPPORT_PTX_H

#include "analysis/traits/analysis.h"
#include "tests/support/testing.h"

/*
 * A module whose kernel k(in, out, n, m) has `body`, which starts on line 9. Before it, %in and %out are the pointers,
 * %n and %m the integers, %t is threadIdx.x, and %i is the index along x. `dynamic` is its extern array.
 */
static inline const char *test_ptx(const char *directives, const char *body)
{
    return lf_arena_printf(
        test_arena(),
        ".version 7.0\n.target sm_75\n.address_size 64 .extern .shared .u32 dynamic[];\n"
        ".visible .entry k(.param .u64 k_in, .param .u64 k_out, .param .u32 k_n, .param .u32 k_m) %s {\n"
        ".reg .b64 %%in, %%out, %%a, %%b; .reg .b32 %%n, %%m, %%t, %%i, %%j, %%k, %%r<9>; .reg .pred %%p, %%q;\n"
        "ld.param.u64 %%in, [k_in]; ld.param.u64 %%out, [k_out]; ld.param.u32 %%n, [k_n]; ld.param.u32 %%m, [k_m];\n"
        "mov.u32 %%t, %%tid.x; mov.u32 %%r1, %%ctaid.x; mov.u32 %%r2, %%ntid.x;\n"
        "mad.lo.s32 %%i, %%r1, %%r2, %%t;\n"
        "%s\ndone: ret;\n}\n",
        directives, body);
}

/* Pieces of bodies. The accesses are of four bytes, through %r0. */
#define PTX_CHECK "setp.ge.s32 %p, %i, %n; @%p bra done;"
#define PTX_LOAD(index) "mad.wide.s32 %a, " index ", 4, %in; ld.global.u32 %r0, [%a];"
#define PTX_STORE(index) "mad.wide.s32 %b, " index ", 4, %out; st.global.u32 [%b], %r0;"
#define PTX_ROW "mov.u32 %r1, %ctaid.y; mov.u32 %r2, %ntid.y; mov.u32 %r3, %tid.y; mad.lo.s32 %j, %r1, %r2, %r3;"

#endif
