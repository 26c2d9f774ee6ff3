/*
 * What a skipped launch may have written is unknown. No kernel is executed on it, and the program is ended before its
 * host code can read it, so that garbage never reaches a file.
 */
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

#include "dryrun/memory.h"

const char *lf_unseen_library;
static bool host_sees_garbage; /* perhaps: some memory that both see was spoilt */
static struct sigaction programs_action;

void lf_host_reads(const lf_buffer_object *buffer, const char *how)
{
    lf_dry_state *shared = lf_rt.shared;
    char words[LF_LONGEST_WORDS];
    if (!buffer->allocation.unknown)
        return;
    if (!buffer->spoilt_by)
        snprintf(words, sizeof words, "%s a variable whose first value is only in machine code", how);
    else
        snprintf(words, sizeof words, "%s what %s%.600s may have written", how,
                 buffer->spoilt_by == lf_unseen_library ? "" : "a skipped launch of ", buffer->spoilt_by);
    if (!shared->keep_going)
        lf_end_program(words);
    if (!*shared->diverged)
        snprintf(shared->diverged, sizeof shared->diverged, "after launch %lld, %.900s", (long long)shared->launches,
                 words);
}

void lf_host_has_waited(const char *call)
{
    char how[128];
    for (size_t i = 0; host_sees_garbage && !*lf_rt.shared->diverged && i < lf_live_buffers.count; i++) {
        const lf_buffer_object *buffer = lf_live_buffers.items[i];
        if (!lf_host_sees(buffer) || !buffer->allocation.unknown)
            continue;
        snprintf(how, sizeof how, "at %s%s, after which its host code could read", lf_rt.hip ? "hip" : "cuda", call);
        lf_host_reads(buffer, how);
    }
    host_sees_garbage = false;
}

/* A fault elsewhere is the program's own, and happens again under its own handler. */
static void on_fault(int number, siginfo_t *info, void *context)
{
    const lf_buffer_object *buffer = lf_buffer_near((uintptr_t)info->si_addr);
    (void)context;
    if (buffer && buffer->guarded)
        lf_host_reads(buffer, "where its host code touched");
    sigaction(number, &programs_action, NULL);
}

/* Against host code that polls, or that does not wait. The program's own memory cannot be guarded by the page. */
static void guard(lf_buffer_object *buffer)
{
    const struct sigaction ours = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    struct sigaction before;
    host_sees_garbage = true;
    if (lf_rt.shared->keep_going || buffer->guarded)
        return;
    if (sigaction(SIGSEGV, &ours, &before) == 0 && before.sa_sigaction != on_fault)
        programs_action = before;
    buffer->guarded =
        buffer->mapped && mprotect(buffer->allocation.bytes, (size_t)buffer->allocation.size, PROT_NONE) == 0;
    if (!buffer->guarded)
        lf_host_reads(buffer, "where registered host memory got");
}

void lf_spoil(lf_buffer_object *buffer, const char *kernel)
{
    lf_rt.changes++;
    buffer->allocation.unknown = true;
    buffer->spoilt_by = kernel;
    if (lf_host_sees(buffer))
        guard(buffer);
}

void lf_mend(lf_buffer_object *buffer)
{
    if (lf_unseen_library)
        return;
    if (buffer->guarded)
        mprotect(buffer->allocation.bytes, (size_t)buffer->allocation.size, PROT_READ | PROT_WRITE);
    buffer->allocation.unknown = buffer->guarded = false;
}

/* The host may have changed what it sees at any time. */
static bool holds_pointers(lf_buffer_object *buffer)
{
    lf_allocation *allocation = &buffer->allocation;
    if (allocation->unknown || (!allocation->written && !lf_host_sees(buffer)))
        return buffer->holds_pointers;
    allocation->written = buffer->holds_pointers = false;
    for (int64_t at = 0; at + 8 <= allocation->size && !buffer->holds_pointers; at += 8) {
        const void *word;
        memcpy(&word, allocation->bytes + at, sizeof word);
        buffer->holds_pointers = word && lf_buffer_at(word);
    }
    return buffer->holds_pointers;
}

/* Pointers in memory are not followed: they are taken to lead anywhere. */
void lf_spoil_reachable(const lf_list *roots, const char *kernel)
{
    bool anywhere = !roots;
    for (size_t i = 0; !anywhere && i < roots->count; i++)
        anywhere = holds_pointers(roots->items[i]);
    roots = anywhere ? &lf_live_buffers : roots;
    for (size_t i = 0; i < roots->count; i++) {
        lf_buffer_object *buffer = roots->items[i];
        if (buffer->is_constant)
            continue;
        lf_spoil(buffer, kernel);
    }
}

void lf_spoil_for_good(const char *library)
{
    lf_unseen_library = library;
    for (size_t i = 0; i < lf_live_buffers.count; i++) {
        lf_buffer_object *buffer = lf_live_buffers.items[i];
        if (buffer->kind == LF_MEMORY_DEVICE || buffer->kind == LF_MEMORY_MANAGED)
            lf_spoil(buffer, library);
    }
}
