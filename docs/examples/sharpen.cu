// Blurs a picture, sharpens it, and encodes it with a gamma. It has a bug: see ../tasks/kernels.md.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int kWidth = 320, kHeight = 200;

__global__ void blur(float* target, const float* source, int width, int height)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int row = y - 2; row <= y + 2; ++row) {
        for (int column = x - 2; column <= x + 2; ++column)
            sum += source[min(max(row, 0), height - 1) * width + min(max(column, 0), width - 1)];
    }
    target[y * width + x] = sum / 25;
}

__global__ void sharpen(float* picture, const float* blurred, int count, float amount)
{
    if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < count)
        picture[i] += amount * (picture[i] - blurred[i]);
}

__global__ void encode(float* picture, int count)
{
    if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < count)
        picture[i] = powf(picture[i], 1 / 2.2f);
}

int main(int argumentCount, char** arguments)
{
    const float amount = argumentCount > 1 ? std::atof(arguments[1]) : 1.5f;
    constexpr int kCount = kWidth * kHeight;
    std::vector<float> values(kCount);
    for (int i = 0; i < kCount; ++i) {
        const float x = i % kWidth, y = i / kWidth;
        values[i] = std::hypot(x - 200, y - 80) < 45 ? 0.9f : 0.15f + 0.002f * y;
    }

    float *picture = nullptr, *blurred = nullptr;
    cudaMalloc(&picture, kCount * sizeof(float));
    cudaMalloc(&blurred, kCount * sizeof(float));
    cudaMemcpy(picture, values.data(), kCount * sizeof(float), cudaMemcpyHostToDevice);
    blur<<<dim3(kWidth / 32, kHeight / 8), dim3(32, 8)>>>(blurred, picture, kWidth, kHeight);
    sharpen<<<kCount / 256, 256>>>(picture, blurred, kCount, amount);
    encode<<<kCount / 256, 256>>>(picture, kCount);
    cudaMemcpy(values.data(), picture, kCount * sizeof(float), cudaMemcpyDeviceToHost);

    double sum = 0;
    for (const float value : values)
        sum += value;
    std::printf("The mean is %g\n", sum / kCount);
}
