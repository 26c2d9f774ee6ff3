/* Blocks that waste lanes, or keep fewer warps resident than the kernel could have. */
#include <string.h>

#include "advisor/audit/checks/launch_check.h"
#include "model/fit.h"
#include "model/headroom.h"

enum {
    NARROWEST_WARP = 32,
    WIDEST_WAVE = 64,
    /* One allocation step, which a compiler can often find without spilling. */
    FEW_REGISTERS = 8,
    FEW_BYTES = 1024,
    /* With more resident blocks than this, another adds little. */
    FEW_BLOCKS = 8
};

/* Above this occupancy, more of it seldom buys time. */
static const double AMPLE = 0.5;

/* At this occupancy or less, each scheduler has two or three warps to choose from. */
static const double SCANT = 0.19;

static const char *compiled_in(const lf_launch_check *e)
{
    return lf_may_have_tile(e->audited) ? lf_block_condition(e->arena, e->audited) : "";
}

static void check_partial_warp(const lf_launch_check *e)
{
    static const lf_terms any_gpu = {.thread = "thread", .warp = "warp", .block = "block"};
    const lf_terms *terms = e->occupancy ? e->occupancy->terms : &any_gpu;
    const int64_t warp = e->occupancy ? e->occupancy->warp_size : lf_max(e->audited->kernel->wave_size, NARROWEST_WARP);
    const int64_t idle = (warp - e->threads % warp) % warp;
    const int64_t lanes = lf_saturating_add(e->threads, idle);
    const double loss = (double)idle / (double)lanes;
    /* A lone small block is the whole job: rounding it up would find no more work. */
    if (loss < WORTH_SAYING / 2 || (e->blocks == 1 && e->evidence->ran))
        return;
    const bool either_wave = !e->occupancy && e->evidence->on_amd && !lf_known(e->audited->kernel->wave_size);
    const lf_finding finding = {
        .id = "partial_warp",
        .severity = lf_warning_if(loss >= WORTH_A_WARNING),
        .message = SAY("%s%ss of " N " %s%s, which leave " N " of their " N " lanes idle%s", lf_work_gets(e),
                       terms->block, e->threads, terms->thread, lf_plural(e->threads), idle, lanes,
                       either_wave ? " in waves of 32, and no fewer in waves of 64" : ""),
        .remedy = SAY("a multiple of " N " %ss%s", either_wave ? WIDEST_WAVE : warp, terms->thread, compiled_in(e)),
    };
    lf_report_idleness(e, finding, lf_prospect_of_reshaping(e, loss));
}

/* The driver sets the carve-out anew for each launch, so the recorded one says nothing of another. */
static lf_kernel without_carveout(const lf_kernel *kernel)
{
    lf_kernel unbound = *kernel;
    unbound.carveout_bytes = LF_UNKNOWN;
    return unbound;
}

static int64_t dynamic_smem_needed(const lf_launch_check *e)
{
    return e->evidence->smem_fills_room ? 0 : e->occupancy->launch->dynamic_smem;
}

/* A small shortfall is a finding only where a time confirms it, and no near miss explains it. */
static void check_block_size(const lf_launch_check *e, bool near_miss)
{
    static const int64_t usual[] = {256, 128, 512, 192, 384, 64, 768, 1024};
    const lf_occupancy *o = e->occupancy;
    const lf_residency *now = o->residency;
    /* Shared memory usually grows with the block, by a rule that one launch does not show. */
    if (e->evidence->ran && now->limiters == 1U << LF_LIMIT_SHARED_MEMORY)
        return;
    const lf_kernel kernel = without_carveout(e->audited->kernel);
    const lf_fit fit = lf_fit_kernel(e->audited->device, &kernel);
    const int64_t smem = dynamic_smem_needed(e);
    int64_t best_block = e->threads;
    double best = lf_fit_residency(&fit, e->threads, smem).occupancy;
    for (size_t i = 0; i < LF_COUNT(usual); i++) {
        const double occupancy = usual[i] <= o->max_block ? lf_fit_residency(&fit, usual[i], smem).occupancy : 0;
        if (occupancy > best) {
            best = occupancy;
            best_block = usual[i];
        }
    }
    const double shortfall = 1 - now->occupancy / best;
    const bool capped = shortfall >= (near_miss || e->audited->mean_ns <= 0 ? WORTH_A_WARNING : WORTH_SAYING / 2);
    const bool alone =
        !near_miss && now->blocks_per_sm == 1 && e->audited->mean_ns > 0 && o->waves && o->waves->full_waves > 1;
    if (!capped && !alone)
        return;
    const lf_terms *terms = o->terms;
    const lf_dim3 promising = lf_reshaping_of(e).block;
    const lf_finding finding = {
        .id = "block_caps_occupancy",
        .severity = lf_warning_if(now->occupancy <= AMPLE && shortfall >= WORTH_A_WARNING),
        .message =
            !capped
                ? SAY("each %s holds one " N "-%s %s, and has nothing else to run while that waits or is replaced",
                      terms->sm, e->threads, terms->thread, terms->block)
                : SAY("%s" N "-%s %ss and at most %s occupancy: each %s holds " N " of them, and another size would "
                      "reach %s",
                      lf_work_gets(e), e->threads, terms->thread, terms->block, PERCENT(now->occupancy), terms->sm,
                      now->blocks_per_sm, PERCENT(best)),
        .remedy = SAY("%ss of %s %ss%s", terms->block,
                      lf_format_shape(e->arena, promising.x > 0 ? promising : lf_shape_1d(best_block)), terms->thread,
                      compiled_in(e)),
    };
    lf_prospect prospect = lf_prospect_of_reshaping(e, shortfall);
    /* Without barriers, the warps of a lone block drift apart and cover for each other. */
    prospect.unproven |= !capped && e->audited->kernel->static_smem <= 0 && smem <= 0;
    lf_report_idleness(e, finding, prospect);
}

static const char *register_remedy(const lf_launch_check *e, int64_t blocks)
{
    const lf_occupancy *o = e->occupancy;
    const int64_t waves = lf_ceil_div(blocks * lf_ceil_div(e->threads, o->warp_size), o->partitions_per_sm);
    /* The second argument counts blocks per SM in CUDA, and waves per SIMD in HIP. */
    return SAY("__launch_bounds__(" N ", " N "), and keep it only if nothing spills", e->threads,
               e->audited->device->vendor == LF_VENDOR_AMD ? waves : blocks);
}

static void report_near_miss(const lf_launch_check *e, const lf_headroom *h)
{
    const lf_terms *terms = e->occupancy->terms;
    const lf_residency *now = e->occupancy->residency;
    const bool memory = strcmp(h->resource, "shared_memory") == 0;
    const int64_t excess = h->used - h->gains_at, blocks = now->blocks_per_sm;
    if (excess > (memory ? FEW_BYTES : FEW_REGISTERS) || excess * 8 > h->used)
        return;
    const double gained = now->occupancy * (double)(blocks + 1) / (double)blocks;
    const char *unit = memory                                  ? SAY("bytes of %s", terms->shared_memory)
                       : strcmp(h->resource, "registers") == 0 ? SAY("%ss", terms->reg)
                                                               : "SGPRs";
    const lf_finding finding = {
        .id = memory ? "shared_memory_near_miss" : "register_near_miss",
        .severity = lf_warning_if(blocks <= 2),
        .message = SAY(N " %s limit it to " N " %s%s per %s (%s occupancy); " N " fewer would fit " N " (%s)", h->used,
                       unit, blocks, terms->block, lf_plural(blocks), terms->sm, PERCENT(now->occupancy), excess,
                       blocks + 1, PERCENT(gained)),
        .remedy = memory ? SAY("trim padding or a tile to " N " bytes", h->gains_at) : register_remedy(e, blocks + 1),
    };
    const lf_change one_more = {.residency = gained / now->occupancy};
    lf_report_idleness(e, finding, lf_prospect_of(e, one_more, 1 - now->occupancy / gained));
}

static void check_near_miss(const lf_launch_check *e)
{
    const lf_residency *now = e->occupancy->residency;
    if (now->occupancy > AMPLE || now->blocks_per_sm > FEW_BLOCKS)
        return;
    lf_kernel kernel = without_carveout(e->audited->kernel);
    const lf_fit fit = lf_fit_kernel(e->audited->device, &kernel);
    const int64_t smem = dynamic_smem_needed(e);
    if (lf_fit_blocks(&fit, e->threads, smem) != now->blocks_per_sm)
        return;
    /* Where LDS caps the waves, the compiler pads the register count up to that cap. */
    if (e->evidence->registers_padded && now->limiters >> LF_LIMIT_SHARED_MEMORY & 1)
        kernel.regs = kernel.agprs = kernel.sgprs = LF_UNKNOWN;
    lf_list headroom = {0};
    lf_list_headroom(e->arena, e->audited->device, &kernel, e->threads, smem, &headroom);
    for (size_t i = 0; i < headroom.count; i++)
        if (LF_ITEMS(lf_headroom, headroom)[i]->gains_alone)
            report_near_miss(e, headroom.items[i]);
}

/* Far from any near miss. A grid that only just fills the SMs was sized for this occupancy, and would grow with it. */
static void check_register_load(const lf_launch_check *e)
{
    const lf_occupancy *o = e->occupancy;
    const lf_residency *now = o->residency;
    const int64_t regs = e->audited->kernel->regs;
    if (now->occupancy > SCANT || now->limiters != 1U << LF_LIMIT_REGISTERS || e->audited->mean_ns <= 0 ||
        (o->waves && o->waves->full_waves == 0))
        return;
    const lf_change doubled = {.residency = 2, .split = o->waves && o->waves->waves < 2 ? 2 : 1};
    lf_prospect prospect = lf_prospect_of(e, doubled, 0.5);
    prospect.unproven = true;
    const double busiest = lf_estimate_of(e) ? lf_estimate_of(e)->busiest_share : LF_UNKNOWN;
    const lf_finding finding = {
        .id = "registers_cap_occupancy",
        .severity = lf_warning_if(busiest >= 0),
        .message = SAY(N " %ss limit it to %s occupancy%s", regs, o->terms->reg, PERCENT(now->occupancy),
                       busiest >= 0 ? SAY(", and its busiest unit is at %s of its peak", PERCENT(busiest)) : ""),
        .remedy = SAY("split the kernel or keep fewer values live; or %s", register_remedy(e, 2 * now->blocks_per_sm)),
    };
    lf_report_idleness(e, finding, prospect);
}

void lf_check_block(const lf_launch_check *e)
{
    if (e->threads <= 0 || e->evidence->design == LF_DESIGN_TUNED)
        return;
    check_partial_warp(e);
    const lf_occupancy *o = e->occupancy;
    if (!o || o->sustained_blocks_per_sm < o->residency->blocks_per_sm)
        return;
    const size_t before = e->findings->count;
    /* Room for more blocks is of no use to a grid that has no more. */
    const bool has_more = e->evidence->design != LF_DESIGN_PERSISTENT && !(o->waves && o->waves->full_waves == 0);
    if (has_more) {
        check_near_miss(e);
        check_block_size(e, e->findings->count > before);
    }
    if (e->findings->count == before)
        check_register_load(e);
}
