// The kernels of the three programs that do the same in the three styles.

/// Each runs on 8x8 threads, for a cubemap of that side.
__global__ void darken(cudaSurfaceObject_t cube)
{
    for (int face = 0; face < 6; ++face)
        surfCubemapwrite(surfCubemapread<float>(cube, threadIdx.x * 4, threadIdx.y, face) / 2, cube, threadIdx.x * 4,
                         threadIdx.y, face);
}

__global__ void spoil(cudaSurfaceObject_t cube, float zero)
{
    if (threadIdx.x == 3 && threadIdx.y == 5)
        surfCubemapwrite(zero / zero, cube, threadIdx.x * 4, threadIdx.y, 2);
}

__global__ void resample(cudaTextureObject_t cube, float* rows, size_t pitch)
{
    rows[threadIdx.y * (pitch / 4) + threadIdx.x] += texCubemap<float>(cube, threadIdx.x - 3.5f, threadIdx.y - 3.5f, 4);
}
