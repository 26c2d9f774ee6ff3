#include "threads.h"

#include <ucontext.h>

#include <map>
#include <stdexcept>

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace
{
constexpr unsigned MOST_THREADS = 1024;

struct fibre {
    ucontext_t context;
    bool ended, waits;
    std::vector<uint64_t> received;
    char stack[1 << 16];
} fibres[MOST_THREADS];

struct meeting {
    std::vector<uint64_t> values = std::vector<uint64_t>(MOST_THREADS);
    std::vector<unsigned> waiting;
    unsigned arrived = 0;
};

std::map<uint64_t, meeting> meetings;
ucontext_t scheduler;
const std::function<void()> *body;

void run_thread()
{
    (*body)();
    fibres[thread_rank()].ended = true;
}

void run_block()
{
    const unsigned count = blockDim.x * blockDim.y * blockDim.z;
    for (fibre *f = fibres; f < fibres + count; f++) {
        getcontext(&f->context);
        f->context.uc_stack = {f->stack, 0, sizeof f->stack};
        f->context.uc_link = &scheduler;
        f->ended = f->waits = false;
        makecontext(&f->context, run_thread, 0);
    }
    for (bool ran = true; ran;) {
        ran = false;
        for (unsigned rank = 0; rank < count; rank++) {
            if (fibres[rank].ended || fibres[rank].waits)
                continue;
            threadIdx = {rank % blockDim.x, rank / blockDim.x % blockDim.y, rank / blockDim.x / blockDim.y};
            swapcontext(&scheduler, &fibres[rank].context);
            ran = true;
        }
    }
    if (!meetings.empty())
        throw std::logic_error("the kernel's threads wait for others that never come");
}
} // namespace

unsigned thread_rank()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

std::vector<uint64_t> meet(uint64_t place, unsigned count, uint64_t value, bool waits)
{
    const unsigned rank = thread_rank();
    meeting &here = meetings[place];
    here.values[rank] = value;
    if ((fibres[rank].waits = waits))
        here.waiting.push_back(rank);
    if (++here.arrived == count) {
        for (unsigned other : here.waiting) {
            fibres[other].received = here.values;
            fibres[other].waits = false;
        }
        meetings.erase(place);
    }
    if (fibres[rank].waits)
        swapcontext(&fibres[rank].context, &scheduler);
    return std::move(fibres[rank].received);
}

void run_threads(dim3 grid, dim3 block, const std::function<void()> &kernel)
{
    gridDim = grid;
    blockDim = block;
    body = &kernel;
    for (blockIdx.z = 0; blockIdx.z < grid.z; blockIdx.z++)
        for (blockIdx.y = 0; blockIdx.y < grid.y; blockIdx.y++)
            for (blockIdx.x = 0; blockIdx.x < grid.x; blockIdx.x++)
                run_block();
}
