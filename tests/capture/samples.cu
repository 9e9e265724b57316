// Programs in the style of NVIDIA's samples. The first argument names one, which keeps what it reads back as "result".
// With a second argument, the convolution's columns are wrong at one place.
#include "Memory.cuh"

// Some toolkits come without it, and this file is also compiled only to check them.
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name)
#define nvtxRangePop()
#endif

__constant__ float weights[5];

/// Each thread does four texels, so the grid does not cover the picture.
__global__ void convolveRows(float* target, float* source, int width, int height, int pitch)
{
    for (int x = threadX() * 4; x < min(threadX() * 4 + 4, width) && threadY() < height; ++x) {
        float sum = 0;
        for (int tap = max(-2, -x); tap <= min(2, width - 1 - x); ++tap)
            sum += weights[tap + 2] * source[threadY() * pitch + x + tap];
        target[threadY() * pitch + x] = sum;
    }
}

__global__ void convolveColumns(float* target, float* source, int width, int height, int pitch, float error)
{
    for (int y = threadY() * 4; y < min(threadY() * 4 + 4, height) && threadX() < width; ++y) {
        float sum = 0;
        for (int tap = max(-2, -y); tap <= min(2, height - 1 - y); ++tap)
            sum += weights[tap + 2] * source[(y + tap) * pitch + threadX()];
        target[y * pitch + threadX()] = sum + (y == 30 && threadX() == 70 ? error : 0);
    }
}

void runConvolution(float error)
{
    constexpr int kWidth = 128, kHeight = 64;
    nvtxRangePushA("blur");
    const float taps[] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
    CHECK(cudaMemcpyToSymbol(weights, taps, sizeof taps));
    float* picture = upload(noise(kWidth * kHeight));
    float* between = allocate<float>(kWidth * kHeight);
    for (int pass = 0; pass < 3; ++pass) {
        nvtxRangePushA(("pass " + std::to_string(pass)).c_str());
        convolveRows<<<gridOver(kWidth / 4, kHeight), kBlock>>>(between, picture, kWidth, kHeight, kWidth);
        convolveColumns<<<gridOver(kWidth, kHeight / 4), kBlock>>>(picture, between, kWidth, kHeight, kWidth,
                                                                   pass == 1 ? error : 0);
        nvtxRangePop();
    }
    nvtxRangePop();
    keep("result", download(picture, kWidth * kHeight), ".bin");
    CHECK(cudaFree(between));
}

__global__ void relax(const double* before, double* after, size_t pitch, int columns, int rows)
{
    const int x = threadX(), y = threadY();
    if (x >= columns || y >= rows)
        return;
    const auto at = [&](int column, int row) {
        return before[min(max(row, 0), rows - 1) * (pitch / 8) + min(max(column, 0), columns - 1)];
    };
    after[y * (pitch / 8) + x] = (at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1)) / 4;
}

void runStencil()
{
    constexpr int kColumns = 37, kRows = 21;
    const std::vector<float> start = noise(kColumns * kRows);
    std::vector<double> values(start.begin(), start.end());
    double* grids[2]{};
    size_t pitch = 0;
    for (double*& grid : grids)
        CHECK(cudaMallocPitch(&grid, &pitch, kColumns * 8, kRows));
    CHECK(cudaMemcpy2D(grids[0], pitch, values.data(), kColumns * 8, kColumns * 8, kRows, cudaMemcpyDefault));
    for (int step = 0; step < 3; ++step)
        relax<<<gridOver(kColumns, kRows), kBlock>>>(grids[step % 2], grids[1 - step % 2], pitch, kColumns, kRows);
    CHECK(cudaMemcpy2D(values.data(), kColumns * 8, grids[1], pitch, kColumns * 8, kRows, cudaMemcpyDefault));
    keep("result", values, ".bin");
}

__global__ void filterVolume(cudaPitchedPtr source, cudaExtent size, unsigned char* target)
{
    const size_t x = threadX(), y = threadY(), z = blockIdx.z;
    if (x >= size.width || y >= size.height)
        return;
    const auto at = [&](size_t slice) {
        const char* row = static_cast<char*>(source.ptr) + (slice * source.ysize + y) * source.pitch;
        return reinterpret_cast<const float*>(row)[x];
    };
    target[(z * size.height + y) * size.width + x] = static_cast<unsigned char>(7 * (at(z) + at((z + 1) % size.depth)));
}

void runVolume()
{
    const cudaExtent size{20, 12, 7};
    std::vector<float> values = noise(20 * 12 * 7);
    cudaMemcpy3DParms copy{};
    copy.extent = {size.width * 4, size.height, size.depth};
    CHECK(cudaMalloc3D(&copy.dstPtr, copy.extent));
    copy.srcPtr = {values.data(), size.width * 4, size.width, size.height};
    copy.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&copy));
    auto* filtered = allocate<unsigned char>(values.size());
    filterVolume<<<gridOver(20, 12, 7), kBlock>>>(copy.dstPtr, size, filtered);
    keep("result", download(filtered, values.size()), ".bin");
}

struct Fields {
    int rows, columns;
    const float* height;
    float2* slope;
    float** elsewhere;
};

__global__ void findSlopes(Fields fields)
{
    const int x = threadX(), y = threadY(), at = y * fields.columns + x;
    if (x >= fields.columns || y >= fields.rows)
        return;
    fields.slope[at] = {fields.height[at] - fields.height[at - (x > 0)],
                        fields.height[at] - fields.height[at - (y > 0) * fields.columns]};
    (*fields.elsewhere)[0] = 5;
}

void runStructure()
{
    constexpr int kColumns = 50, kRows = 30;
    const Fields fields{kRows, kColumns, upload(hills(kColumns, kRows)), allocate<float2>(kColumns * kRows),
                        upload(std::vector{upload(std::vector{1.f, 2.f})})};
    findSlopes<<<gridOver(kColumns, kRows), kBlock>>>(fields);
    keep("result", download(fields.slope, kColumns * kRows), ".bin");
}

/// Nothing but the data tells the shape, or the type.
extern "C" __global__ void brighten(void* picture, int count)
{
    if (threadX() < count)
        static_cast<float*>(picture)[threadX()] *= 1.5f;
}

void runFlat()
{
    constexpr int kCount = 120 * 50;
    float* picture = upload(hills(120, 50));
    brighten<<<(kCount + 255) / 256, 256>>>(picture, kCount);
    keep("result", download(picture, kCount), ".bin");
}

int main(int count, char** words)
{
    const std::string name = words[1];
    if (name == "convolution")
        runConvolution(count > 2 ? std::strtof(words[2], nullptr) : 0);
    else if (name == "stencil")
        runStencil();
    else if (name == "volume")
        runVolume();
    else if (name == "structure")
        runStructure();
    else
        runFlat();
    CHECK(cudaDeviceSynchronize());
}
