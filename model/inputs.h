/* Taking a caller's kernel and launch into this release's structs, and refusing values that mean nothing. */
#ifndef MODEL_INPUTS_H
#define MODEL_INPUTS_H

#include "model/limits.h"

/* NULL gives a kernel or launch of which nothing is known. `traits` is left for its users to adopt. */
lf_status lf_adopt_kernel(const lf_kernel *given, lf_kernel *kernel, lf_error *error);
lf_status lf_adopt_launch(const lf_launch *given, lf_launch *launch, lf_error *error);

/* True if lf_adopt_kernel would accept it unchanged. */
static inline bool lf_kernel_is_current(const lf_kernel *kernel)
{
    return kernel && kernel->size == sizeof *kernel && kernel->barriers <= LF_MAX_NAMED_BARRIERS &&
           kernel->carveout_percent <= 100 && kernel->launch_bounds != 0 &&
           (kernel->wave_size < 0 || kernel->wave_size == 32 || kernel->wave_size == 64);
}

/* Gives `kernel` each limit of `other` that it lacks, of those that a compiler fixes beside the block and registers. */
void lf_take_limits(lf_kernel *kernel, const lf_kernel *other);
/* The same, and its bounds, required block and static shared memory too: all that PTX declares. */
void lf_take_declarations(lf_kernel *kernel, const lf_kernel *other);

/* The launch's own cluster, or else the one that the kernel requires. */
static inline lf_dim3 lf_cluster_of(const lf_kernel *kernel, lf_dim3 given)
{
    return given.x <= 0 && kernel->required_cluster.x > 0 ? kernel->required_cluster : given;
}

/* What the GPU gets: with the kernel's cluster, and a grid in blocks. Not to be applied twice. */
lf_launch lf_as_dispatched(const lf_kernel *kernel, const lf_launch *launch);
/* The other way: the grid to launch with, for at least this many blocks. */
lf_dim3 lf_grid_to_launch(const lf_kernel *kernel, lf_dim3 blocks);

/* All the dynamic shared memory of a block of this many threads. */
int64_t lf_dynamic_smem_for(const lf_launch *launch, int64_t threads);

#endif
