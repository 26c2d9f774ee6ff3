#include "readers/profiles/amd_registers.h"

#include "model/device.h"

enum {
    MAX_ACCUMULATORS = 256
};

static bool is_arch(const lf_device *device, const char *prefix)
{
    return lf_after_prefix(device->arch, prefix);
}

static lf_kernel *kernel_on(const lf_profile *profile, size_t index, int64_t device_id)
{
    lf_profile_row *row = &((lf_profile_group *)profile->groups.items[index])->sum;
    const bool there = lf_or(device_id, row->device_id) == row->device_id;
    return there && row->registers_padded && lf_known(row->kernel.regs) ? &row->kernel : NULL;
}

/* Until May 2026 rocprofv3 scaled gfx950's count by 4 for 8, and gave no accumulators. Only the figures can tell. */
static bool gfx950_is_halved(lf_profile *profile, int64_t device_id)
{
    bool any = false;
    for (size_t i = 0; i < profile->groups.count; i++) {
        const lf_kernel *kernel = kernel_on(profile, i, device_id);
        if (kernel && kernel->agprs > 0)
            return false;
        if (kernel && kernel->regs % 8 != 0)
            return true;
        any |= kernel != NULL;
    }
    if (any)
        lf_profile_note(profile, "the VGPR counts are taken as printed, but may be half the truth: on gfx950 "
                                 "rocprofv3 halved them until May 2026, and this file does not show its version");
    return false;
}

static void correct_vector_registers(lf_profile *profile, const lf_device *device, bool halved, lf_kernel *kernel)
{
    const bool shared_file = is_arch(device, "gfx90a") || is_arch(device, "gfx94") || is_arch(device, "gfx95");
    if (halved) {
        kernel->regs = lf_saturating_multiply(kernel->regs, 2);
        lf_profile_note(profile, "the VGPR counts are doubled: this profiler printed half the truth on %s",
                        device->arch);
    } else if (shared_file && !lf_known(kernel->agprs)) {
        lf_profile_note(profile, "the file has no count of accumulator registers, so occupancy may be lower");
    }
    if (!shared_file) {
        kernel->agprs = LF_UNKNOWN; /* on gfx908 it is a copy of the VGPRs, and no second cost */
        return;
    }
    /* Only the sum is sound, since the tools read five bits of the six that say where the accumulators start. */
    const int64_t sum = lf_saturating_add(kernel->regs, lf_or(kernel->agprs, 0));
    if (kernel->regs > MAX_ACCUMULATORS || kernel->agprs > MAX_ACCUMULATORS) {
        kernel->regs = MAX_ACCUMULATORS;
        kernel->agprs = sum - MAX_ACCUMULATORS;
    }
}

static void correct_scalar_registers(const lf_device *device, bool early, lf_kernel *kernel)
{
    if (is_arch(device, "gfx1")) {
        kernel->sgprs = LF_UNKNOWN; /* a constant on RDNA */
        return;
    }
    if (early && is_arch(device, "gfx9") && kernel->sgprs > 8)
        kernel->sgprs -= 8;
    /* Rounding up to the granule can pass the most that a kernel may use. */
    kernel->sgprs = lf_min(kernel->sgprs, lf_or(device->max_sgprs, INT64_MAX));
}

void lf_correct_amd_registers(lf_profile *profile, int64_t device_id, const lf_device *device)
{
    const bool early = profile->early_amd_registers;
    if (!device && early)
        lf_profile_note(profile, "the VGPR counts are as printed, which is half the truth on gfx90a and RDNA");
    if (!device || device->vendor != LF_VENDOR_AMD)
        return;
    const bool halved = early ? is_arch(device, "gfx90a") || is_arch(device, "gfx1")
                              : is_arch(device, "gfx950") && gfx950_is_halved(profile, device_id);
    for (size_t i = 0; i < profile->groups.count; i++) {
        lf_kernel *kernel = kernel_on(profile, i, device_id);
        if (kernel) {
            correct_vector_registers(profile, device, halved, kernel);
            correct_scalar_registers(device, early, kernel);
        }
    }
}
