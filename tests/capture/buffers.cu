// What could go wrong with buffers under capture. The first argument names one case.
#include "Memory.cuh"

#include <cuda.h>
#include <cuda_fp16.h>

#include <chrono>
#include <functional>
#include <map>
#include <thread>

constexpr int kCount = 4096;
int number = 0; ///< The second argument.

template <class T>
__global__ void fill(T* target, int count, float value)
{
    if (threadX() < count)
        target[threadX()] = value;
}

template <class T>
__global__ void divide(T* target, const T* source, int count, float by)
{
    if (threadX() < count)
        target[threadX()] = (static_cast<float>(source[threadX()]) - 77) / (threadX() == 77 ? by : 1);
}

__global__ void add(float* target, float amount)
{
    target[threadX()] += amount;
}

__global__ void addLate(float* target, float amount)
{
    for (const long long start = clock64(); clock64() - start < 200'000'000;) {
    }
    target[threadX()] += amount;
}

__global__ void addFar(float* target, long long distance)
{
    target[threadX() + distance] += 1;
}

__global__ void sortOut(int* marks, float* values, float by)
{
    marks[threadX()] = -1;
    values[threadX()] = threadX() == 9 ? by / by : 2;
}

struct Particle {
    float x, y, z;
    int id;
};

__global__ void move(Particle* particles, int count, float by)
{
    if (threadX() < count)
        particles[threadX()] = {1.5f * threadX(), 0.3f, threadX() == 9 ? by / by : 7, threadX() % 5 - 3};
}

/// Spins until a later launch has set the flag.
__global__ void meet(volatile int* flag, bool sets)
{
    if (sets)
        *flag = 1;
    while (*flag == 0) {
    }
}

__global__ void sweep(float4* target, const float4* source, float amount)
{
    float4 value = source[threadX()];
    value.x += amount;
    target[threadX()] = value;
}

__device__ float variable[kCount];

float* mapTwoPieces()
{
    CUmemAllocationProp properties{CU_MEM_ALLOCATION_TYPE_PINNED, {}, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    size_t piece = 0;
    CUdeviceptr address = 0;
    CHECK(cuMemGetAllocationGranularity(&piece, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    CHECK(cuMemAddressReserve(&address, 2 * piece, 0, 0, 0));
    for (const size_t offset : {size_t{0}, piece}) {
        CUmemGenericAllocationHandle handle = 0;
        const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
        CHECK(cuMemCreate(&handle, piece, &properties, 0));
        CHECK(cuMemMap(address + offset, piece, 0, handle, 0));
        CHECK(cuMemSetAccess(address + offset, piece, &access, 1));
    }
    return reinterpret_cast<float*>(address + piece) - kCount / 2;
}

/// Each kind of memory is filled with its number, and then raised by 10.
void runKinds()
{
    float* kinds[5]{};
    CHECK(cudaMallocManaged(&kinds[0], kCount * 4));
    CHECK(cudaMallocAsync(&kinds[1], kCount * 4, nullptr));
    kinds[2] = mapTwoPieces();
    CHECK(cudaMallocHost(&kinds[3], kCount * 4));
    CHECK(cudaGetSymbolAddress(reinterpret_cast<void**>(&kinds[4]), variable));
    for (int kind = 0; kind < 5; ++kind) {
        fill<<<kCount / 256, 256>>>(kinds[kind], kCount, kind + 1.f);
        add<<<kCount / 256, 256>>>(kinds[kind], 10);
    }
    CHECK(cudaDeviceSynchronize());
    kinds[0][5] = 99;
    add<<<1, 1>>>(kinds[0], 0);
    CHECK(cudaFreeAsync(kinds[1], nullptr));
    CHECK(cudaFreeHost(kinds[3]));
}

/// A slow kernel is running on another stream when a quick one is given the same buffer, and changes nothing.
void runStreams()
{
    float* shared = upload(counting(32));
    cudaStream_t slow = nullptr, quick = nullptr;
    CHECK(cudaStreamCreateWithFlags(&slow, cudaStreamNonBlocking));
    CHECK(cudaStreamCreateWithFlags(&quick, cudaStreamNonBlocking));
    addLate<<<1, 32, 0, slow>>>(shared, 5);
    fill<<<1, 1, 0, quick>>>(shared, 0, 0);
}

void runThreads()
{
    std::vector<std::jthread> threads;
    for (int index = 0; index < 4; ++index) {
        threads.emplace_back([index] {
            float* own = upload(counting(32, 100.f * index));
            for (int turn = 0; turn < 20; ++turn)
                add<<<1, 32, 0, cudaStreamPerThread>>>(own, 1);
            CHECK(cudaStreamSynchronize(cudaStreamPerThread));
        });
    }
}

void runGraph()
{
    float* source = upload(counting(kCount));
    float* target = allocate<float>(kCount);
    float* copy = allocate<float>(kCount);
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    add<<<kCount / 256, 256, 0, stream>>>(source, 1);
    divide<<<kCount / 256, 256, 0, stream>>>(target, source, kCount, static_cast<float>(number));
    CHECK(cudaMemcpyAsync(copy, source, kCount * 4, cudaMemcpyDeviceToDevice, stream));
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&ready, graph, 0));
    for (int turn = 0; turn < 2; ++turn)
        CHECK(cudaGraphLaunch(ready, stream));
}

/// After `number` harmless launches, element 77 becomes 0/0.
template <class T>
void runNan()
{
    const std::vector<float> values = counting(kCount / 2);
    T* source = upload(std::vector<T>(values.begin(), values.end()));
    T* target = allocate<T>(kCount / 2);
    for (int turn = 0; turn < number + 3; ++turn)
        divide<<<kCount / 512, 256>>>(target, source, kCount / 2, turn == number ? 0.f : 1.f);
}

/// Memory comes back with NaNs in it, and only its first half is written. With a number, a real NaN follows.
void runLeftovers()
{
    float* source = upload(counting(kCount));
    float* old = upload(std::vector(kCount, NAN));
    CHECK(cudaFree(old));
    float* target = allocate<float>(kCount);
    divide<<<kCount / 256, 256>>>(target, source, kCount / 2, 1);
    divide<<<kCount / 256, 256>>>(target, target, kCount / 2, 1);
    std::printf("%d\n", static_cast<int>(std::isnan(download(target, kCount).back())));
    if (number != 0)
        divide<<<kCount / 256, 256>>>(target, source, kCount / 2, 0);
}

/// NaNs and infinities that were uploaded or passed as arguments spread, and then a kernel spoils a filled output.
void runInputs()
{
    std::vector<float> values = counting(kCount);
    values[3] = NAN;
    float* target = allocate<float>(kCount);
    divide<<<kCount / 256, 256>>>(target, upload(values), kCount, 1);
    add<<<kCount / 256, 256>>>(target, 1);
    fill<<<kCount / 256, 256>>>(allocate<float>(kCount), kCount, -INFINITY);
    fill<<<kCount / 256, 256>>>(allocate<int>(kCount), kCount, -5);
    CHECK(cudaMemset(target, 0xff, kCount * 4));
    divide<<<kCount / 256, 256>>>(target, upload(counting(kCount)), kCount, 0);
}

/// A kernel runs on a buffer before the program has an array, and two more after.
void runArrayLater()
{
    float* values = upload(counting(32));
    add<<<1, 32>>>(values, 1);
    cudaArray_t array = nullptr;
    const cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
    CHECK(cudaMallocArray(&array, &channels, 8, 4));
    add<<<1, 32>>>(values, 1);
    add<<<1, 32>>>(values, 1);
    CHECK(cudaMemcpy2DToArray(array, 0, 0, values, 32, 32, 1, cudaMemcpyDefault));
}

/// Integers and floats share an allocation.
void runShared()
{
    int* marks = allocate<int>(512);
    for (const float by : {1.f, 0.f})
        sortOut<<<1, 256>>>(marks, reinterpret_cast<float*>(marks + 256), by);
}

/// Negative integers among floats have the bits of NaNs. One launch has too many threads.
void runParticles()
{
    Particle* particles = allocate<Particle>(500);
    move<<<1, 2048>>>(particles, 500, 1);
    cudaGetLastError();
    for (const float by : {1.f, 0.f})
        move<<<2, 256>>>(particles, 500, by);
}

/// A buffer is freed while a kernel is about to change it, after a small upload.
void runUnfinished()
{
    float* values = upload(counting(32));
    CHECK(cudaMemcpy(values, counting(4, 50).data(), 16, cudaMemcpyHostToDevice));
    addLate<<<1, 32>>>(values, 5);
    CHECK(cudaFree(values));
}

void runMeeting()
{
    int* flag = allocate<int>(1);
    cudaStream_t streams[2]{};
    for (cudaStream_t& stream : streams)
        CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    for (int turn = 0; turn < 100; ++turn) {
        CHECK(cudaMemset(flag, 0, 4));
        CHECK(cudaDeviceSynchronize());
        for (const bool sets : {false, true})
            meet<<<1, 1, 0, streams[sets]>>>(flag, sets);
        CHECK(cudaDeviceSynchronize());
    }
}

/// Uploads a buffer row by row.
void runRows()
{
    float* values = allocate<float>(kCount);
    for (int row = 0; row < 64; ++row)
        CHECK(cudaMemcpy(values + row * 64, counting(64, row * 64.f).data(), 256, cudaMemcpyHostToDevice));
    add<<<1, 1>>>(values, 0);
}

/// Launches that each change a small buffer, `number` times.
void runMany()
{
    float* values[] = {upload(counting(32)), upload(counting(32))};
    for (int turn = 0; turn < number; ++turn)
        turn % 2 == 0 ? add<<<1, 32>>>(values[0], 1) : fill<<<1, 32>>>(values[1], 32, turn % 7);
    std::printf("%g\n", download(values[0], 32)[0]);
}

/// The launch of that number faults.
void runFault()
{
    float* values = upload(counting(32));
    for (int turn = 0; turn < number + 5; ++turn)
        addFar<<<1, 32>>>(values, turn == number ? 1LL << 40 : 0);
    std::exit(cudaDeviceSynchronize() == cudaSuccess ? 0 : 3);
}

/// Takes all that the GPU had free at the start, after a launch has given the agent something to keep.
void runFull()
{
    constexpr size_t kBytes = size_t{1} << 30;
    size_t free = 0, total = 0;
    CHECK(cudaMemGetInfo(&free, &total));
    float* first = allocate<float>(kBytes / 4);
    fill<<<kBytes / 1024, 256>>>(first, kBytes / 4, 77);
    allocate<char>(free - kBytes - kBytes / 4);
    divide<<<1, 256>>>(first, first, 256, 0);
}

/// Prints the microseconds of a launch among 10,000 over 64 MiB.
void runSpeed(const std::function<void(float4*, float4*, int)>& launch)
{
    constexpr int kLaunches = 10000;
    const std::vector<float4> ones(2 << 20, {1, 1, 1, 1});
    float4* buffers[] = {upload(ones), upload(ones)};
    const auto start = std::chrono::steady_clock::now();
    for (int turn = 0; turn < kLaunches; ++turn)
        launch(buffers[turn % 2], buffers[1 - turn % 2], (2 << 20) / 256);
    CHECK(cudaDeviceSynchronize());
    std::printf("%f\n", std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() /
                            kLaunches);
}

int main(int count, char** words)
{
    const std::map<std::string, void (*)()> cases{
        {"kinds", runKinds},
        {"streams", runStreams},
        {"threads", runThreads},
        {"graph", runGraph},
        {"nan", runNan<float>},
        {"nan16", runNan<__half>},
        {"nan64", runNan<double>},
        {"leftovers", runLeftovers},
        {"inputs", runInputs},
        {"array-later", runArrayLater},
        {"shared", runShared},
        {"unfinished", runUnfinished},
        {"meeting", runMeeting},
        {"particles", runParticles},
        {"rows", runRows},
        {"many", runMany},
        {"fault", runFault},
        {"full", runFull},
        {"changing", [] { runSpeed([](float4* a, float4* b, int blocks) { sweep<<<blocks, 256>>>(a, b, 1); }); }},
        {"in-place", [] { runSpeed([](float4* a, float4*, int blocks) { sweep<<<blocks, 256>>>(a, a, 1); }); }},
        {"idle", [] { runSpeed([](float4* a, float4* b, int blocks) { sweep<<<blocks, 256>>>(a, b, 0); }); }}};
    number = count > 2 ? std::atoi(words[2]) : 0;
    CHECK(cudaFree(nullptr));
    cases.at(words[1])();
    CHECK(cudaDeviceSynchronize());
}
