// Turns a height map into the directions of its slopes, and smooths them. It has a bug: see ../tasks/capture.md.
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int kSide = 128;

__global__ void findSlopes(cudaTextureObject_t heights, cudaSurfaceObject_t slopes)
{
    const float x = threadIdx.x + 0.5f, y = blockIdx.x + 0.5f;
    const float dx = tex2D<float>(heights, x + 1, y) - tex2D<float>(heights, x - 1, y);
    const float dy = tex2D<float>(heights, x, y + 1) - tex2D<float>(heights, x, y - 1);
    surf2Dwrite(dx / sqrtf(dx * dx + dy * dy), slopes, threadIdx.x * sizeof(float), blockIdx.x);
}

__global__ void smoothRows(cudaSurfaceObject_t slopes)
{
    float sum = 0;
    for (int x = int(threadIdx.x) - 8; x <= int(threadIdx.x) + 8; ++x)
        sum += surf2Dread<float>(slopes, x * int(sizeof(float)), blockIdx.x, cudaBoundaryModeClamp);
    __syncthreads();
    surf2Dwrite(sum / 17, slopes, threadIdx.x * sizeof(float), blockIdx.x);
}

int main()
{
    std::vector<float> texels(kSide * kSide);
    for (int i = 0; i < kSide * kSide; ++i)
        texels[i] = std::fmin(100 - std::hypot(i % kSide - 70.f, i / kSide - 50.f), 88.f);

    const cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
    const size_t rowBytes = kSide * sizeof(float);
    cudaResourceDesc heights{cudaResourceTypeArray}, slopes{cudaResourceTypeArray};
    cudaMallocArray(&heights.res.array.array, &channels, kSide, kSide);
    cudaMallocArray(&slopes.res.array.array, &channels, kSide, kSide, cudaArraySurfaceLoadStore);
    cudaMemcpy2DToArray(heights.res.array.array, 0, 0, texels.data(), rowBytes, rowBytes, kSide, cudaMemcpyDefault);
    const cudaTextureDesc settings{{cudaAddressModeClamp, cudaAddressModeClamp}};
    cudaTextureObject_t texture = 0;
    cudaSurfaceObject_t surface = 0;
    cudaCreateTextureObject(&texture, &heights, &settings, nullptr);
    cudaCreateSurfaceObject(&surface, &slopes);

    findSlopes<<<kSide, kSide>>>(texture, surface);
    for (int pass = 0; pass < 3; ++pass)
        smoothRows<<<kSide, kSide>>>(surface);

    cudaMemcpy2DFromArray(texels.data(), rowBytes, slopes.res.array.array, 0, 0, rowBytes, kSide, cudaMemcpyDefault);
    double sum = 0;
    for (const float value : texels)
        sum += value;
    std::printf("The mean slope is %g\n", sum / texels.size());
}
