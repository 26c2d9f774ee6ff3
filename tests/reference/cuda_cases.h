/* Seeded launches, each in our terms and in those of NVIDIA's cuda_occupancy.h. */
#ifndef TESTS_REFERENCE_CUDA_CASES_H
#define TESTS_REFERENCE_CUDA_CASES_H

#include <cuda_occupancy.h>

#include "launchfit.h"

enum {
    CUDA_ARCHITECTURES = 26
};

typedef struct cuda_architecture {
    const char *name;
    const lf_device *device;
    cudaOccDeviceProp properties;
} cuda_architecture;

typedef struct cuda_case {
    const cuda_architecture *architecture;
    int threads, dynamic_smem;
    lf_kernel kernel;
    cudaOccFuncAttributes attributes;
    cudaOccDeviceState state;
} cuda_case;

/* Every architecture that the header knows. Exits if one is not in the catalogue. */
void load_cuda_architectures(cuda_architecture architectures[CUDA_ARCHITECTURES]);
void free_cuda_architectures(cuda_architecture architectures[CUDA_ARCHITECTURES]);

/* With `edges`, values lie on and around the limits, and beyond them. Without, they are those of everyday kernels. */
cuda_case random_cuda_case(uint64_t *seed, const cuda_architecture *architecture, bool edges);

#endif
