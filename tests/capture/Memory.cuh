#pragma once

#include "support.h"

#include <cmath>

template <class T>
T* allocate(size_t count)
{
    T* memory = nullptr;
    CHECK(cudaMalloc(&memory, count * sizeof(T)));
    return memory;
}

template <class T>
T* upload(const std::vector<T>& values)
{
    T* memory = allocate<T>(values.size());
    CHECK(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return memory;
}

template <class T>
std::vector<T> download(const T* memory, size_t count)
{
    std::vector<T> values(count);
    CHECK(cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDefault));
    return values;
}

/// Whole numbers from 1 to 16, whose rows say nothing about each other.
inline std::vector<float> noise(size_t count)
{
    std::vector<float> values(count);
    unsigned state = 1;
    for (float& value : values) {
        state = state * 1664525 + 1013904223;
        value = static_cast<float>(1 + (state >> 28));
    }
    return values;
}

/// A smooth picture, all above 0.
inline std::vector<float> hills(int width, int height)
{
    std::vector<float> values;
    for (int i = 0; i < width * height; ++i)
        values.push_back(3 + std::sin(i % width * 0.09f + i / width * 0.05f) + std::cos(i / width * 0.11f));
    return values;
}

__device__ inline int threadX()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int threadY()
{
    return blockIdx.y * blockDim.y + threadIdx.y;
}

inline dim3 gridOver(int width, int height, int depth = 1)
{
    return dim3((width + 15) / 16, (height + 7) / 8, depth);
}

constexpr dim3 kBlock(16, 8);
