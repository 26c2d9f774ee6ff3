/* The device as the vendors' calls describe it. What a dry run lacks, such as textures and IPC, is left at zero. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dryrun/runtime.h"
#include "model/targets.h"

enum {
    MOST_PROPERTIES = 64,
    NAME_BYTES = 256,
    HIP_FEATURES = 0x8fff /* of hipDeviceArch_t: atomics, doubles, warp functions and 3D grids */
};

/* The structs that the calls fill. ROCm 7 has that of ROCm 6. */
typedef enum layout {
    CUDA_13,
    CUDA_12,
    HIP_5,
    HIP_6,
    LAYOUTS
} layout;

/* Each starts with the name. */
static const struct {
    size_t size, totalGlobalMem, gcnArchName, arch;
} layouts[LAYOUTS] = {{1008, 288, 0, 0}, {1032, 288, 0, 0}, {792, 256, 396, 356}, {1472, 288, 1160, 1428}};

/* A place or number of 0 means that there is none. */
typedef struct property {
    const char *member;
    uint16_t place[LAYOUTS];
    uint16_t attribute[2]; /* CUDA's, and HIP's */
    int64_t value;
} property;

static int64_t figure(int64_t value, const char *key, int64_t otherwise)
{
    if (value <= 0)
        lf_record_note("the device's file has no `%s`, so the program was told %lld", key, (long long)otherwise);
    return value > 0 ? value : otherwise;
}

/* 90 for sm_90 and for gfx90a, whose last character is the stepping. */
static int64_t version_of(const char *arch)
{
    const char *digits = lf_after_prefix(arch, "gfx");
    char without_stepping[8];
    if (!digits)
        return lf_or(lf_sm_number(arch), 0);
    snprintf(without_stepping, sizeof without_stepping, "%.*s", (int)strlen(digits) - 1, digits);
    return strtol(without_stepping, NULL, 10);
}

/* They end at a row with no member. HIP counts WGPs where there are any. */
static const property *properties(void)
{
    static property kept[MOST_PROPERTIES];
    if (kept->member)
        return kept;
    const lf_device *d = &lf_rt.device;
    const lf_performance *p = &d->performance;
    const int64_t cus = lf_or(d->cus_per_wgp, 1), sms = lf_max(d->sm_count / cus, 1);
    const int64_t version = version_of(d->arch), threads = d->max_threads_per_block;
    const int64_t warps = d->warps_per_sm * cus, registers = d->registers_per_sm * cus;
    const int64_t grid_yz = lf_or(d->portable_grid_yz, d->max_grid_yz);
    const int64_t opt_in = lf_or(d->smem_per_block_opt_in, d->smem_per_block);
    const int64_t khz = 1000 * figure(p->clock_mhz, "clock_mhz", 1500);
    const int64_t fp64_ratio = p->fp64_lanes_per_sm > 0 ? lf_max(p->fp32_lanes_per_sm / p->fp64_lanes_per_sm, 1) : 1;
    /* No file has these two. Programs work out the bandwidth from them, at two transfers in a clock. */
    const int64_t megabytes_per_s = p->memory_bandwidth_gbs > 0 ? (int64_t)(1e3 * p->memory_bandwidth_gbs)
                                                                : 1000 * figure(0, "memory_bandwidth_gbs", 500);
    const int64_t bus_bits = megabytes_per_s > 1100000 ? 4096 : 256, memory_khz = megabytes_per_s * 4000 / bus_bits;
    /* clang-format off */
    const property table[] = {
        {"multiProcessorCount",              {384, 388, 336,  388}, { 16,    63}, sms},
        {"major",                            {360, 360, 328,  360}, { 75,    23}, version / 10},
        {"minor",                            {364, 364, 332,  364}, { 76,    61}, version % 10},
        {"warpSize",                         {308, 308, 276,  308}, { 10,    87}, d->warp_size},
        {"maxThreadsPerBlock",               {320, 320, 280,  320}, {  1,    56}, threads},
        {"maxThreadsDim[0]",                 {324, 324, 284,  324}, {  2,    26}, threads},
        {"maxThreadsDim[1]",                 {328, 328, 288,  328}, {  3,    27}, threads},
        {"maxThreadsDim[2]",                 {332, 332, 292,  332}, {  4,    28}, lf_or(d->max_block_z, threads)},
        {"maxGridSize[0]",                   {336, 336, 296,  336}, {  5,    29}, d->max_grid_x},
        {"maxGridSize[1]",                   {340, 340, 300,  340}, {  6,    30}, grid_yz},
        {"maxGridSize[2]",                   {344, 344, 304,  344}, {  7,    31}, grid_yz},
        {"maxThreadsPerMultiProcessor",      {604, 624, 344,  624}, { 39,    57}, warps * d->warp_size},
        {"maxBlocksPerMultiProcessor",       {688, 712,   0,  712}, {106,    25}, lf_or(d->blocks_per_sm, warps)},
        {"regsPerBlock",                     {304, 304, 272,  304}, { 12,    71}, lf_or(d->registers_per_block, registers)},
        {"regsPerMultiprocessor",            {632, 648,   0,  648}, { 82,    72}, registers},
        {"sharedMemPerBlock",                {296, 296, 264,  296}, {  8,    74}, d->smem_per_block},
        {"sharedMemPerBlockOptin",           {672, 696,   0,  696}, { 97,    75}, opt_in},
        {"sharedMemPerMultiprocessor",       {624, 640,   0,  640}, { 81,    76}, d->smem_per_sm},
        {"maxSharedMemoryPerMultiProcessor", {  0,   0, 376, 1416}, {  0, 10002}, d->smem_per_sm},
        {"reservedSharedMemPerBlock",        {696, 720,   0,  720}, {111,    73}, d->smem_reserved},
        {"totalConstMem",                    {352, 352, 320,  352}, {  9,    83}, lf_rt.hip ? INT32_MAX : 64 << 10},
        {"l2CacheSize",                      {596, 616, 340,  616}, { 38,    19}, p->l2_cache},
        {"clockRate",                        {  0, 348, 308,  348}, { 13,     5}, khz},
        {"clockInstructionRate",             {  0,   0, 352, 1424}, {  0, 10000}, khz},
        {"memoryClockRate",                  {  0, 608, 312,  608}, { 36,    60}, memory_khz},
        {"memoryBusWidth",                   {592, 612, 316,  612}, { 37,    59}, bus_bits},
        {"singleToDoublePrecisionPerfRatio", {  0, 668,   0,  668}, { 87,    77}, fp64_ratio},
        {"cooperativeLaunch",                {668, 688, 656,  688}, { 95,    10}, d->cooperative_launch != 0},
        {"clusterLaunch",                    {748, 772,   0,  772}, {120,     0}, d->max_cluster_size > 0},
        {"memPitch",                         {312, 312, 712,  312}, { 11,    58}, INT32_MAX},
        {"textureAlignment",                 {368, 368, 720,  368}, { 14,    81}, 512},
        {"texturePitchAlignment",            {376, 376, 728,  376}, { 51,    82}, 32},
        {"surfaceAlignment",                 {552, 568,   0,  568}, { 30,    79}, 512},
        {"pciBusID",                         {568, 584, 368,  584}, { 33,    67}, 1},
        {"asyncEngineCount",                 {584, 600,   0,  600}, { 40,     2}, 2},
        {"deviceOverlap",                    {  0, 384,   0,  384}, { 15,    12}, true},
        {"concurrentKernels",                {560, 576, 360,  576}, { 31,     8}, true},
        {"streamPrioritiesSupported",        {608, 628,   0,  628}, { 78,    78}, true},
        {"globalL1CacheSupported",           {612, 632,   0,  632}, { 79,    14}, true},
        {"localL1CacheSupported",            {616, 636,   0,  636}, { 80,    20}, true},
        {"unifiedAddressing",                {588, 604,   0,  604}, { 41,    85}, true},
        {"canMapHostMemory",                 {392, 400, 388,  400}, { 19,     3}, true},
        {"hostRegisterSupported",            {704, 728,   0,  728}, { 99,    90}, true},
        {"canUseHostPointerForRegisteredMem", {664, 684,   0,  684}, { 91,     4}, true},
        {"managedMemory",                    {636, 652, 772,  652}, { 83,    24}, true},
        {"concurrentManagedAccess",          {656, 676, 780,  676}, { 89,     9}, true},
        {"memoryPoolsSupported",             {720, 744,   0,  744}, {115,    88}, true},
    };
    /* clang-format on */
    _Static_assert(sizeof table < sizeof kept, "the last row stays empty");
    return memcpy(kept, table, sizeof table);
}

static int as_int(int64_t value)
{
    return (int)lf_min(lf_max(value, 0), INT32_MAX);
}

/* A member that is a size_t gets its low half. */
static api_error describe(void *answer, int device, layout as)
{
    ENTER;
    REQUIRE(answer, API_INVALID_VALUE);
    REQUIRE(device == 0, API_INVALID_DEVICE);
    char *bytes = memset(answer, 0, layouts[as].size);
    snprintf(bytes, NAME_BYTES, "%s", lf_rt.device.name);
    memcpy(bytes + layouts[as].totalGlobalMem, &(int64_t){lf_memory_size()}, sizeof(int64_t));
    for (const property *row = properties(); row->member; row++)
        if (row->place[as])
            memcpy(bytes + row->place[as], &(int){as_int(row->value)}, sizeof(int));
    if (layouts[as].arch) {
        snprintf(bytes + layouts[as].gcnArchName, NAME_BYTES, "%s", lf_rt.device.arch);
        memcpy(bytes + layouts[as].arch, &(unsigned){HIP_FEATURES}, sizeof(unsigned));
    }
    return API_SUCCESS;
}

API(api_error, cudaGetDeviceProperties, (void *answer, int device))
{
    return describe(answer, device, CUDA_13);
}

API(api_error, cudaGetDeviceProperties_v2, (void *answer, int device))
{
    return describe(answer, device, CUDA_12);
}

API(api_error, hipGetDeviceProperties, (void *answer, int device))
{
    return describe(answer, device, HIP_5);
}

API(api_error, hipGetDevicePropertiesR0600, (void *answer, int device))
{
    return describe(answer, device, HIP_6);
}

static api_error give_attribute(int *value, int attribute, int device, bool hip)
{
    ENTER;
    REQUIRE(value && attribute >= !hip, API_INVALID_VALUE);
    REQUIRE(device == 0, API_INVALID_DEVICE);
    *value = 0;
    for (const property *row = properties(); attribute > 0 && row->member; row++)
        if (row->attribute[hip] == attribute)
            *value = as_int(row->value);
    return API_SUCCESS;
}

API(api_error, cudaDeviceGetAttribute, (int *value, int attribute, int device))
{
    return give_attribute(value, attribute, device, false);
}

API(api_error, hipDeviceGetAttribute, (int *value, int attribute, int device))
{
    return give_attribute(value, attribute, device, true);
}

API(api_error, hipDeviceComputeCapability, (int *major, int *minor, int device))
{
    ENTER;
    REQUIRE(major && minor, API_INVALID_VALUE);
    REQUIRE(device == 0, API_INVALID_DEVICE);
    *major = (int)(version_of(lf_rt.device.arch) / 10);
    *minor = (int)(version_of(lf_rt.device.arch) % 10);
    return API_SUCCESS;
}
