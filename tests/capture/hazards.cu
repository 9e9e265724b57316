// What could deadlock or break under capture. The argument names one case.
#include "support.h"

#include <cuda.h>

#include <chrono>
#include <thread>

__global__ void add(cudaSurfaceObject_t image, float amount)
{
    surf2Dwrite(surf2Dread<float>(image, threadIdx.x * 4, 0) + amount, image, threadIdx.x * 4, 0);
}

__global__ void awaitHost(volatile int* flag)
{
    while (*flag == 0) {
    }
}

/// Half of the texels get their 5 a quarter of a second or more after the others.
__global__ void addSlowly(cudaSurfaceObject_t image)
{
    for (int x = 0; x < 8; ++x) {
        for (const long long start = clock64(); x == 4 && clock64() - start < 750'000'000;) {
        }
        surf2Dwrite(surf2Dread<float>(image, x * 4, 0) + 5, image, x * 4, 0);
    }
}

__global__ void fault(int* nowhere)
{
    *nowhere = 1;
}

struct Image {
    cudaArray_t array = nullptr;
    cudaSurfaceObject_t surface = 0;
    cudaStream_t stream = nullptr;

    explicit Image(float first)
    {
        const cudaChannelFormatDesc channels{32, 0, 0, 0, cudaChannelFormatKindFloat};
        CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        CHECK(cudaMallocArray(&array, &channels, 8, 1, cudaArraySurfaceLoadStore));
        CHECK(cudaMemcpy2DToArrayAsync(array, 0, 0, counting(8, first).data(), 32, 32, 1, cudaMemcpyHostToDevice,
                                       stream));
        cudaResourceDesc resource{cudaResourceTypeArray};
        resource.res.array.array = array;
        CHECK(cudaCreateSurfaceObject(&surface, &resource));
    }

    void raise(int times) const
    {
        for (int i = 0; i < times; ++i)
            add<<<1, 8, 0, stream>>>(surface, 1);
    }
};

void runThreads()
{
    std::vector<std::jthread> threads;
    for (int i = 0; i < 3; ++i)
        threads.emplace_back([i] { Image(100.f * i).raise(5); });
    // And a context of its own, destroyed with its array in it.
    CUcontext context = nullptr;
    CHECK(cuInit(0));
#if CUDA_VERSION >= 13000
    CHECK(cuCtxCreate(&context, nullptr, 0, 0));
#else
    CHECK(cuCtxCreate(&context, 0, 0));
#endif
    Image(300).raise(5);
    CHECK(cuCtxDestroy(context));
}

void runGraph()
{
    const Image image(0);
    const Image other(100);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    CHECK(cudaStreamBeginCapture(image.stream, cudaStreamCaptureModeGlobal));
    image.raise(2);
    other.raise(5);
    image.raise(3);
    CHECK(cudaStreamEndCapture(image.stream, &graph));
    CHECK(cudaGraphInstantiate(&ready, graph, 0));
    CHECK(cudaGraphLaunch(ready, image.stream));
}

/// While a graph is captured, a stream ends and an array gets its first snapshot, which would wait for the context.
void runBesideGraph()
{
    const Image image(0);
    const Image other(100);
    cudaResourceDesc resource{cudaResourceTypeArray};
    const cudaChannelFormatDesc channels{32, 0, 0, 0, cudaChannelFormatKindFloat};
    CHECK(cudaMallocArray(&resource.res.array.array, &channels, 8, 1, cudaArraySurfaceLoadStore));
    CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, counting(8).data(), 32, 32, 1, cudaMemcpyHostToDevice));
    CHECK(cudaStreamBeginCapture(image.stream, cudaStreamCaptureModeRelaxed));
    image.raise(5);
    other.raise(5);
    cudaSurfaceObject_t surface = 0;
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
    CHECK(cudaStreamDestroy(other.stream));
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    CHECK(cudaStreamEndCapture(image.stream, &graph));
    CHECK(cudaGraphInstantiate(&ready, graph, 0));
    CHECK(cudaGraphLaunch(ready, image.stream));
}

/// A graph's capture fails, because a stream has forked from it and not joined again.
void failCapture()
{
    cudaStream_t first = nullptr;
    cudaStream_t second = nullptr;
    cudaEvent_t fork = nullptr;
    CHECK(cudaStreamCreate(&first));
    CHECK(cudaStreamCreate(&second));
    CHECK(cudaEventCreate(&fork));
    CHECK(cudaStreamBeginCapture(first, cudaStreamCaptureModeRelaxed));
    CHECK(cudaEventRecord(fork, first));
    CHECK(cudaStreamWaitEvent(second, fork));
    add<<<1, 8, 0, second>>>(0, 1);
    cudaGraph_t graph = nullptr;
    cudaStreamEndCapture(first, &graph);
    std::puts(cudaGetErrorName(cudaGetLastError()));
}

void runGated()
{
    const Image image(0);
    int* flag = nullptr;
    CHECK(cudaMallocHost(&flag, sizeof(int)));
    *flag = 0;
    image.raise(1);
    awaitHost<<<1, 1, 0, image.stream>>>(flag);
    image.raise(4);
    *flag = 1;
}

/// Frees an array while a non-blocking stream is still writing it.
void runUnfinished(bool destroysStream)
{
    const Image image(0);
    addSlowly<<<1, 1, 0, image.stream>>>(image.surface);
    if (destroysStream)
        CHECK(cudaStreamDestroy(image.stream));
    CHECK(cudaFreeArray(image.array));
}

/// Prints the microseconds of a launch in the fastest of several rounds.
void runLaunches()
{
    const Image image(0);
    double best = 1e9;
    for (int round = 0; round < 7; ++round) {
        const auto start = std::chrono::steady_clock::now();
        image.raise(20000);
        CHECK(cudaDeviceSynchronize());
        best = std::min(
            best, std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / 20000);
    }
    std::printf("%f\n", best);
}

int main(int, char** words)
{
    const std::string name = words[1];
    if (name == "unjoined")
        failCapture();
    if (name == "threads")
        runThreads();
    else if (name == "graph")
        runGraph();
    else if (name == "beside")
        runBesideGraph();
    else if (name == "gated")
        runGated();
    else if (name == "unfinished" || name == "orphaned" || name == "unjoined")
        runUnfinished(name == "orphaned");
    else if (name == "launches")
        runLaunches();
    else
        Image(0).raise(5);
    if (name == "fault")
        fault<<<1, 1>>>(nullptr);
    if (name == "parent")
        CHECK(std::system((std::string(words[0]) + " child").c_str()));
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 3;
}
