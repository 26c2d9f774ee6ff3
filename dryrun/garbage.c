/*
 * What a skipped launch may have written is unknown. No kernel is executed on it, and the program is ended before its
 * host code can read it, so that garbage never reaches a file.
 */
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

#include "dryrun/memory.h"

const char *lf_unseen_worker;
static bool host_sees_garbage; /* perhaps: some memory that both see was spoilt */
static bool work_was_lost, some_were_mended;
static struct sigaction programs_action;

static void diverge(const char *words)
{
    lf_dry_state *shared = lf_rt.shared;
    if (!shared->keep_going)
        lf_end_program(words);
    if (!*shared->diverged)
        snprintf(shared->diverged, sizeof shared->diverged, "after launch %lld, %.900s", (long long)shared->launches,
                 words);
}

void lf_host_reads(const lf_buffer_object *buffer, const char *how)
{
    char words[LF_LONGEST_WORDS];
    if (!buffer->allocation.unknown)
        return;
    if (!buffer->spoilt_by)
        snprintf(words, sizeof words, "%s a variable whose first value is only in machine code", how);
    else
        snprintf(words, sizeof words, "%s what %s%.600s may have written", how,
                 buffer->spoilt_by == lf_unseen_worker ? "" : "a skipped launch of ", buffer->spoilt_by);
    diverge(words);
}

void lf_host_has_waited(const char *call)
{
    char how[LF_LONGEST_WORDS];
    if (work_was_lost) {
        snprintf(how, sizeof how, "at %s%s, after which its host code could read what %.600s should have written",
                 lf_rt.hip ? "hip" : "cuda", call, lf_unseen_worker);
        diverge(how);
    }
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
    buffer->allocation.unknown = buffer->was_spoilt = true;
    buffer->spoilt_by = kernel;
    if (lf_host_sees(buffer))
        guard(buffer);
}

void lf_mend(lf_buffer_object *buffer)
{
    if (lf_unseen_worker)
        return;
    if (buffer->guarded)
        mprotect(buffer->allocation.bytes, (size_t)buffer->allocation.size, PROT_READ | PROT_WRITE);
    some_were_mended |= buffer->allocation.unknown;
    buffer->allocation.unknown = buffer->guarded = false;
}

/* The host may have changed what it sees at any time. */
static bool holds_pointers(lf_buffer_object *buffer)
{
    lf_allocation *allocation = &buffer->allocation;
    if (buffer->guarded) /* what was copied there since is not in it */
        return buffer->holds_pointers |= allocation->written;
    if (!allocation->written && !lf_host_sees(buffer))
        return buffer->holds_pointers;
    allocation->written = false;
    buffer->holds_pointers &= allocation->unknown;
    for (int64_t at = 0; at + 8 <= allocation->size && !buffer->holds_pointers; at += 8) {
        const void *word;
        memcpy(&word, allocation->bytes + at, sizeof word);
        buffer->holds_pointers = word && lf_buffer_at(word);
    }
    return buffer->holds_pointers;
}

/*
 * Pointers in memory are not followed: they are taken to lead anywhere. Those that a skipped launch may have stored
 * lead to what it could reach, even if that has been overwritten since.
 */
void lf_spoil_reachable(const lf_list *roots, const char *kernel)
{
    bool anywhere = !roots, from_unknown = false;
    for (size_t i = 0; !anywhere && i < roots->count; i++) {
        anywhere = holds_pointers(roots->items[i]);
        from_unknown |= LF_ITEMS(lf_allocation, *roots)[i]->unknown;
    }
    for (size_t i = 0; from_unknown && some_were_mended && i < lf_live_buffers.count; i++) {
        lf_buffer_object *buffer = lf_live_buffers.items[i];
        if (buffer->was_spoilt && !buffer->allocation.unknown && !buffer->is_constant)
            lf_spoil(buffer, kernel);
    }
    some_were_mended &= !from_unknown;
    roots = anywhere ? &lf_live_buffers : roots;
    for (size_t i = 0; i < roots->count; i++) {
        lf_buffer_object *buffer = roots->items[i];
        if (buffer->is_constant)
            continue;
        lf_spoil(buffer, kernel);
    }
}

void lf_spoil_for_good(const char *worker)
{
    lf_unseen_worker = worker;
    for (size_t i = 0; i < lf_live_buffers.count; i++) {
        lf_buffer_object *buffer = lf_live_buffers.items[i];
        if (buffer->kind == LF_MEMORY_DEVICE || buffer->kind == LF_MEMORY_MANAGED)
            lf_spoil(buffer, worker);
    }
}

void lf_lose_work(const char *worker, bool at_once)
{
    char words[LF_LONGEST_WORDS];
    snprintf(words, sizeof words,
             "at a call of %.600s, after which its host code could read what that should have written", worker);
    if (at_once)
        diverge(words);
    work_was_lost = true;
    lf_spoil_for_good(worker);
}
