// Shows device memory and arrays through the C++ client, and saves its own readbacks as expected/NAME.bin.
// With the argument "edit", it edits pitched memory and an array instead, and prints their sums.
#include <texelbench.h>

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_runtime.h>

#include <numeric>

#define CHECK(condition)                                                                                               \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorName(cudaGetLastError()));                     \
            std::exit(1);                                                                                              \
        }                                                                                                              \
    } while (false)

using Bytes = std::vector<unsigned char>;

__global__ void fillLate(float* values, float value, long long cycles)
{
    for (const long long start = clock64(); clock64() - start < cycles;) {
    }
    values[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

Bytes noise(size_t count)
{
    Bytes bytes(count);
    for (unsigned char& byte : bytes)
        byte = static_cast<unsigned char>(std::rand());
    return bytes;
}

void expect(const std::string& name, const void* bytes, size_t count)
{
    std::FILE* file = std::fopen(("expected/" + name + ".bin").c_str(), "ab");
    std::fwrite(bytes, 1, count, file);
    std::fclose(file);
}

template <class T>
void showPitched(const char* name, size_t width, size_t height)
{
    T* memory = nullptr;
    size_t pitch = 0;
    const size_t row = width * sizeof(T);
    const Bytes bytes = noise(row * height);
    CHECK(cudaMallocPitch(&memory, &pitch, row, height) == cudaSuccess);
    cudaMemcpy2D(memory, pitch, bytes.data(), row, row, height, cudaMemcpyHostToDevice);
    CHECK(tb::show(memory, tb::pitched({height, width}, pitch), name));
    cudaFree(memory);
    expect(name, bytes.data(), bytes.size());
}

/// `side` and `bytes` are those of a texel or block.
void fillArray(const char* name, cudaArray_t array, size_t bytes, size_t side = 1)
{
    cudaExtent size{};
    CHECK(cudaArrayGetInfo(nullptr, &size, nullptr, array) == cudaSuccess);
    const size_t row = (size.width + side - 1) / side * bytes;
    const size_t rows = (std::max<size_t>(size.height, 1) + side - 1) / side;
    Bytes texels = noise(row * rows * std::max<size_t>(size.depth, 1));
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {texels.data(), row, row, rows};
    copy.dstArray = array;
    copy.extent = {size.width, std::max<size_t>(size.height, 1), std::max<size_t>(size.depth, 1)};
    copy.kind = cudaMemcpyHostToDevice;
    CHECK((side > 1 ? cudaMemcpy2DToArray(array, 0, 0, texels.data(), row, row, rows, copy.kind)
                    : cudaMemcpy3D(&copy)) == cudaSuccess);
    expect(name, texels.data(), texels.size());
}

void showArray(const char* name, cudaChannelFormatDesc format, cudaExtent size, unsigned flags, unsigned levels,
               size_t bytes, size_t side = 1)
{
    cudaArray_t array = nullptr;
    cudaMipmappedArray_t mipmapped = nullptr;
    CHECK((levels > 0 ? cudaMallocMipmappedArray(&mipmapped, &format, size, levels, flags)
                      : cudaMalloc3DArray(&array, &format, size, flags)) == cudaSuccess);
    for (unsigned level = 0; level < std::max(levels, 1U); ++level) {
        CHECK(levels == 0 || cudaGetMipmappedArrayLevel(&array, mipmapped, level) == cudaSuccess);
        fillArray(name, array, bytes, side);
    }
    CHECK(levels > 0 ? tb::show(mipmapped, name) : tb::show(array, name));
    CHECK((levels > 0 ? cudaFreeMipmappedArray(mipmapped) : cudaFreeArray(array)) == cudaSuccess);
}

void showInOrder(const char* name, cudaStream_t stream)
{
    float* values = nullptr;
    cudaMalloc(&values, 4096 * sizeof(float));
    fillLate<<<16, 256, 0, stream>>>(values, 1, 1000000000);
    CHECK(tb::show(values, {64, 64}, name, stream) && cudaStreamQuery(stream) == cudaErrorNotReady);
    fillLate<<<16, 256, 0, stream>>>(values, 2, 0);
    expect(name, std::vector<float>(4096, 1).data(), 4096 * sizeof(float));
}

int editBoth()
{
    std::vector<float> values(16 * 4, 1);
    float* memory = nullptr;
    cudaMalloc(&memory, sizeof(float) * values.size());
    cudaMemcpy(memory, values.data(), sizeof(float) * values.size(), cudaMemcpyDefault);
    cudaArray_t array = nullptr;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMallocArray(&array, &format, 16, 4);
    cudaMemcpy2DToArray(array, 0, 0, values.data(), 64, 64, 4, cudaMemcpyDefault);
    CHECK(tb::edit(memory, tb::pitched({4, 5}, 64), "pitched") && tb::edit(array, "array"));
    cudaMemcpy(values.data(), memory, sizeof(float) * values.size(), cudaMemcpyDefault);
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    cudaMemcpy2DFromArray(values.data(), 64, array, 0, 0, 64, 4, cudaMemcpyDefault);
    std::printf("%g %g\n", sum, std::accumulate(values.begin(), values.end(), 0.0));
    return 0;
}

int main(int argc, char**)
{
    if (argc > 1)
        return editBoth();
    mkdir("expected", 0700);
    showPitched<float4>("float4", 1001, 333);
    showPitched<uchar3>("uchar3", 21, 7);
    showPitched<__half>("half", 5, 200000);
    showPitched<__nv_bfloat162>("bf16", 9, 9);
    showPitched<__nv_fp8_e4m3>("e4m3", 9, 9);
    showArray("1d", cudaCreateChannelDesc<short>(), {100, 0, 0}, 0, 0, 2);
    showArray("2d", cudaCreateChannelDesc<float4>(), {700, 300, 0}, cudaArraySurfaceLoadStore, 0, 16);
    showArray("3d", cudaCreateChannelDesc<uchar2>(), {17, 9, 5}, 0, 3, 2);
    showArray("layers", cudaCreateChannelDescHalf(), {16, 8, 3}, cudaArrayLayered, 5, 2);
    showArray("rows", cudaCreateChannelDesc<int>(), {16, 0, 3}, cudaArrayLayered, 0, 4);
    showArray("cubes", cudaCreateChannelDesc<float>(), {8, 8, 12}, cudaArrayCubemap | cudaArrayLayered, 2, 4);
    showArray("unorm", cudaCreateChannelDesc<cudaChannelFormatKindUnsignedNormalized16X2>(), {6, 5, 0}, 0, 0, 4);
    showArray("bc1", cudaCreateChannelDesc<cudaChannelFormatKindUnsignedBlockCompressed1>(), {32, 16, 0}, 0, 3, 8, 4);
    showArray("bc7", cudaCreateChannelDesc<cudaChannelFormatKindUnsignedBlockCompressed7>(), {32, 16, 0}, 0, 0, 16, 4);

    cudaStream_t side = nullptr;
    cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
    showInOrder("side", side);
    float* values = nullptr;
    cudaGraph_t graph = nullptr;
    cudaMallocManaged(&values, sizeof(float));
    cudaStreamBeginCapture(side, cudaStreamCaptureModeGlobal);
    CHECK(!tb::show(values, {1}, "captured", side) && cudaStreamEndCapture(side, &graph) == cudaSuccess);
    CHECK(cudaDeviceSynchronize() == cudaSuccess && cudaDeviceReset() == cudaSuccess);
    showPitched<double>("reset", 600, 600);
    showInOrder("last", nullptr);
    CHECK(cudaGetLastError() == cudaSuccess);
}
