// What a program may do to a dry run. The first argument picks a scene, and each prints what the runtime told it.
#include <cooperative_groups.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

static const int N = 1000;
static char **arguments;

__global__ void fill(int *x, int n, int value)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] = value + i;
}

__global__ void unguarded(int *x)
{
    x[blockIdx.x * blockDim.x + threadIdx.x] = 1; // overruns
}

__global__ void __launch_bounds__(128) bounded(int *x) { x[threadIdx.x] = 1; }

__global__ void staged(int *x)
{
    extern __shared__ int tile[];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    x[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

__global__ void rotate(int *x)
{
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    const int next = x[(grid.thread_rank() + 100) % N];
    grid.sync();
    if (grid.thread_rank() < N)
        x[grid.thread_rank()] = next;
}

// Well over 64 registers, so that 1024 threads do not fit.
__global__ void hungry(int *x)
{
    int kept[100];
    for (int i = 0; i < 100; i++)
        kept[i] = ((volatile int *)x)[i];
    for (int i = 0; i < 100; i++)
        ((volatile int *)x)[i + threadIdx.x] = kept[99 - i];
}

struct Shape {
    __device__ virtual int area() const = 0;
};

struct Square : Shape {
    int side = 7;
    __device__ int area() const override { return side * side; }
};

__global__ void make_square(Shape **shape) { *shape = new Square; }
__global__ void measure(Shape **shape, int *area) { *area = (*shape)->area(); }

// The interpreter has no tensor cores, so this is skipped.
__global__ void on_tensor_cores(int *x)
{
    int a = x[0], b = x[1];
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%0}, {%1}, {%0, %1};" : "+r"(a), "+r"(b));
    x[threadIdx.x] = a + b;
}

__global__ void point_on_tensor_cores(int **table, int *x)
{
    int a = 0, b = 0;
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%0}, {%1}, {%0, %1};" : "+r"(a), "+r"(b));
    *table = x + a;
}

__global__ void through(int **table) { **table = 5; }

// A barrier is missing before the second store, which GPUs forgive.
__global__ void broadcast_twice(int *x)
{
    __shared__ int value;
    int sum = 0;
    for (int round = 1; round <= 2; round++) {
        if (threadIdx.x == 0)
            value = x[round];
        __syncthreads();
        sum += *(volatile int *)&value;
    }
    x[100 + threadIdx.x] = sum;
}

static void say(cudaError_t error) { printf("%s\n", cudaGetErrorName(error)); }

static int *filled()
{
    int *x;
    cudaMalloc(&x, N * sizeof(int));
    fill<<<4, 256>>>(x, N, 0); // launches
    return x;
}

static int fetch(const int *x)
{
    int value = -1;
    cudaMemcpy(&value, x, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

static void save(int value)
{
    FILE *file = fopen(arguments[2], "w");
    fprintf(file, "%d\n", value);
    fclose(file);
}

static void cooperate(int blocks)
{
    int *x = filled();
    void *parameters[] = {&x};
    say(cudaLaunchCooperativeKernel((void *)rotate, blocks, 256, parameters));
    printf("%d\n", fetch(x + 950));
}

static void in_clusters(unsigned size)
{
    int *x = filled();
    cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {size, 1, 1};
    const cudaLaunchConfig_t config = {16, 64, 0, nullptr, &attribute, 1};
    say(cudaLaunchKernelEx(&config, fill, x, N, 5));
    printf("%d\n", fetch(x + 10));
}

static const std::map<std::string, void (*)()> scenes = {
    {"plain", [] { printf("%d\n", fetch(filled() + 7)); }},
    {"large_block", [] { fill<<<1, 2048>>>(filled(), N, 0), say(cudaGetLastError()), say(cudaGetLastError()); }},
    {"empty_grid", [] { fill<<<0, 256>>>(filled(), N, 0), say(cudaGetLastError()); }},
    {"over_bounds", [] { bounded<<<1, 256>>>(filled()), say(cudaGetLastError()); }},
    {"registers", [] { hungry<<<1, 1024>>>(filled()), say(cudaGetLastError()); }},
    {"no_opt_in", [] { staged<<<1, 64, 60 << 10>>>(filled()), say(cudaGetLastError()); }},
    {"opt_in",
     [] {
         say(cudaFuncSetAttribute(staged, cudaFuncAttributeMaxDynamicSharedMemorySize, 80 << 10));
         staged<<<1, 64, 80 << 10>>>(filled());
     }},
    {"cooperative", [] { cooperate(4); }},
    {"cooperative_too_large", [] { cooperate(100000); }},
    {"clusters", [] { in_clusters(4); }},
    {"clusters_too_large", [] { in_clusters(16); }},
    {"overrun", [] { unguarded<<<4, 256>>>(filled()); }},
    {"shared_overrun", [] { staged<<<1, 64, 64>>>(filled()); }},
    {"host_pointer",
     [] {
         std::vector<int> x(N);
         fill<<<4, 256>>>(x.data(), N, 0);
         say(cudaDeviceSynchronize());
     }},
    {"full", [] { say(cudaMalloc(new void *, 20ull << 30)); }},
    {"long_copy", [] { say(cudaMemcpy(filled(), std::vector<int>(N + 1).data(), 4 * (N + 1), cudaMemcpyDefault)); }},
    {"lacking", [] { say(cudaIpcGetMemHandle(new cudaIpcMemHandle_t, filled())); }},
    {"skip_and_copy",
     [] {
         int *x = filled(), *other = filled();
         on_tensor_cores<<<1, 32>>>(x);
         printf("%d\n", fetch(other + 7));
         save(fetch(x));
         exit(3);
     }},
    {"skip_and_pass_on",
     [] {
         int *x = filled(), *other = filled();
         on_tensor_cores<<<1, 32>>>(x);
         cudaMemcpyAsync(other, x, sizeof(int), cudaMemcpyDeviceToDevice);
         save(fetch(other));
     }},
    {"skip_on_managed",
     [] {
         int *x;
         cudaMallocManaged(&x, N * sizeof(int));
         on_tensor_cores<<<1, 32>>>(x);
         save(x[0]);
     }},
    {"skip_on_pinned",
     [] {
         int *x = filled(), *pinned;
         cudaMallocHost(&pinned, sizeof(int));
         on_tensor_cores<<<1, 32>>>(x);
         cudaMemcpyAsync(pinned, x, sizeof(int), cudaMemcpyDeviceToHost);
         cudaStreamSynchronize(nullptr);
         save(*pinned);
     }},
    {"skip_that_stores_a_pointer",
     [] {
         int *x = filled(), **table = (int **)filled();
         point_on_tensor_cores<<<1, 32>>>(table, x);
         cudaMemset(x, 0, N * sizeof(int));
         through<<<1, 1>>>(table);
         save(fetch(x));
     }},
    {"skip_and_store_a_pointer",
     [] {
         int *x = filled(), *table = filled();
         on_tensor_cores<<<1, 32>>>(table);
         cudaMemcpy(table, &x, sizeof x, cudaMemcpyHostToDevice);
         through<<<1, 1>>>((int **)table);
         save(fetch(x));
     }},
    {"skip_with_a_child",
     [] {
         int ends[2], value = -1;
         if (pipe(ends) == 0 && fork() == 0) {
             close(ends[1]);
             save(read(ends[0], &value, sizeof value) > 0 ? value : -1);
             _exit(0);
         }
         int *x = filled();
         on_tensor_cores<<<1, 32>>>(x);
         value = fetch(x);
         exit(write(ends[1], &value, sizeof value) < 0);
     }},
    {"lacking_node",
     [] {
         int value = -1;
         cudaGraph_t graph;
         cudaGraphExec_t instance;
         cudaGraphCreate(&graph, 0);
         say(cudaGraphAddMemcpyNode1D(new cudaGraphNode_t, graph, nullptr, 0, &value, filled(), 4, cudaMemcpyDefault));
         cudaGraphInstantiate(&instance, graph);
         cudaGraphLaunch(instance, nullptr);
         cudaDeviceSynchronize();
         save(value);
     }},
    {"lacking_copy",
     [] {
         int value = -1;
         filled();
         cudaMemcpy2DFromArray(&value, 4, nullptr, 0, 0, 4, 1, cudaMemcpyDeviceToHost);
         save(value);
     }},
    {"abreast",
     [] {
         int *x = filled();
         broadcast_twice<<<1, 128>>>(x);
         printf("%d\n", fetch(x + 227));
     }},
    {"repeats",
     [] {
         int *x = filled();
         for (int i = 0; i < 5; i++)
             fill<<<4, 256>>>(x, N, 1);
         cudaMemset(x, 0, sizeof(int));
         fill<<<4, 256>>>(x, N, 1);
         printf("%d\n", fetch(x));
         for (int i = 0; i < 4; i++)
             fill<<<4, 256>>>(x, N, i < 3 ? 1 : 2);
         printf("%d\n", fetch(x));
         int *managed;
         cudaMallocManaged(&managed, N * sizeof(int));
         for (int i = 0; i < 4; i++)
             *managed = i < 3 ? 1 : 0, fill<<<4, 256>>>(managed, N, 1), cudaDeviceSynchronize();
         printf("%d\n", *managed);
     }},
    {"virtual",
     [] {
         Shape **shape;
         cudaMalloc(&shape, sizeof *shape);
         int *x = filled();
         make_square<<<1, 1>>>(shape);
         measure<<<1, 1>>>(shape, x);
         printf("%d\n", fetch(x));
     }},
    {"graph_update",
     [] {
         int *x = filled(), n = N, value = 1;
         void *parameters[] = {&x, &n, &value};
         const cudaKernelNodeParams launch = {(void *)fill, 4, 256, 0, parameters};
         cudaGraph_t graph;
         cudaGraphExec_t instance;
         cudaGraphNode_t node;
         cudaGraphCreate(&graph, 0);
         cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
         cudaGraphInstantiate(&instance, graph);
         for (value = 2; value < 4; value++) {
             cudaGraphLaunch(instance, nullptr);
             printf("%d\n", fetch(x));
             cudaGraphExecKernelNodeSetParams(instance, node, &launch);
         }
     }},
    {"crash", [] { filled(), raise(SIGSEGV); }},
    {"interrupt", [] { filled(), kill(getppid(), SIGINT), pause(); }},
    {"threads",
     [] {
         std::vector<std::thread> threads;
         for (int i = 0; i < 8; i++)
             threads.emplace_back([] { printf("%d\n", fetch(filled() + 7)); });
         for (std::thread &thread : threads)
             thread.join();
     }},
    {"children",
     [] {
         for (int i = 0; i < 3; i++)
             if (fork() == 0)
                 execl(arguments[0], arguments[0], "plain", nullptr);
         while (wait(nullptr) > 0) {
         }
     }},
    {"input",
     [] {
         int n = 0;
         if (scanf("%d", &n) == 1)
             fill<<<n, 32>>>(filled(), N, 0);
     }},
};

int main(int count, char **words)
{
    arguments = words;
    setlinebuf(stdout);
    scenes.at(count > 1 ? words[1] : "plain")();
}
