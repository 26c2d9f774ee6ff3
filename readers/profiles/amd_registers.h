/*
 * AMD's profilers decode register counts from the kernel descriptor, some with the wrong scale for the GPU. No file of
 * theirs names the GPU, so the readers keep the counts as printed, and the audit has them put right once it knows it.
 */
#ifndef READERS_PROFILES_AMD_REGISTERS_H
#define READERS_PROFILES_AMD_REGISTERS_H

#include "readers/profiles/profile.h"

/*
 * Corrects the groups with `registers_padded` that ran on `device_id` (LF_UNKNOWN for all), and notes what it changed.
 * Call it once for each group, before judging it. `device` is the GPU that it ran on, and may be NULL or NVIDIA's.
 */
void lf_correct_amd_registers(lf_profile *profile, int64_t device_id, const lf_device *device);

#endif
