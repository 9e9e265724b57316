// A program for the runtime API. With an argument, it crashes instead of cleaning up.
#include "kernels.cu"
#include "support.h"

std::vector<float> copy3D(cudaArray_t array, cudaExtent extent, std::vector<float> values, cudaMemcpyKind kind)
{
    cudaMemcpy3DParms copy{};
    (kind == cudaMemcpyHostToDevice ? copy.srcPtr : copy.dstPtr) =
        make_cudaPitchedPtr(values.data(), extent.width * 4, extent.width, extent.height);
    (kind == cudaMemcpyHostToDevice ? copy.dstArray : copy.srcArray) = array;
    copy.extent = extent;
    copy.kind = kind;
    CHECK(kind == cudaMemcpyHostToDevice ? cudaMemcpy3DAsync(&copy) : cudaMemcpy3D(&copy));
    return values;
}

void makeMistakes(cudaArray_t cube, const cudaChannelFormatDesc& channels)
{
    cudaArray_t array = nullptr;
    const cudaChannelFormatDesc rgb{8, 8, 8, 0, cudaChannelFormatKindUnsigned};
    std::printf("%d\n", cudaMallocArray(&array, &rgb, 4, 4));

    std::vector<float> values(8 * 8 * 6 * 4);
    cudaMemcpy3DParms copy{};
    copy.srcPtr = make_cudaPitchedPtr(values.data(), 128, 32, 8);
    copy.dstArray = cube;
    copy.extent = make_cudaExtent(32, 8, 6);
    copy.kind = cudaMemcpyHostToDevice;
    std::printf("%d\n", cudaMemcpy3D(&copy));

    cudaResourceDesc resource{cudaResourceTypePitch2D};
    resource.res.pitch2D = {nullptr, channels, 9, 4, 36};
    CHECK(cudaMalloc(&resource.res.pitch2D.devPtr, 1024));
    cudaTextureDesc settings{};
    cudaTextureObject_t texture = 0;
    std::printf("%d\n", cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
    cudaGetLastError();
}

int main(int count, char**)
{
    const cudaChannelFormatDesc channels{32, 0, 0, 0, cudaChannelFormatKindFloat};
    cudaArray_t cube = nullptr;
    std::printf("%d\n", cudaMalloc3DArray(&cube, &channels, {8, 9, 6}, cudaArrayCubemap));
    CHECK(cudaMalloc3DArray(&cube, &channels, {8, 8, 6}, cudaArrayCubemap | cudaArraySurfaceLoadStore));
    copy3D(cube, {8, 8, 6}, counting(384), cudaMemcpyHostToDevice);

    cudaMipmappedArray_t layers = nullptr;
    CHECK(cudaMallocMipmappedArray(&layers, &channels, {8, 4, 3}, 2, cudaArrayLayered));
    for (unsigned level = 0; level < 2; ++level) {
        cudaArray_t array = nullptr;
        CHECK(cudaGetMipmappedArrayLevel(&array, layers, level));
        const cudaExtent extent{8U >> level, 4U >> level, 3};
        copy3D(array, extent, counting(96 >> 2 * level, 1000.f * level), cudaMemcpyHostToDevice);
        keep("level" + std::to_string(level), copy3D(array, extent, counting(96 >> 2 * level), cudaMemcpyDeviceToHost));
    }

    float* rows = nullptr;
    size_t pitch = 0;
    std::vector<float> pitched = counting(64);
    CHECK(cudaMallocPitch(&rows, &pitch, 32, 8));
    CHECK(cudaMemcpy2D(rows, pitch, pitched.data(), 32, 32, 8, cudaMemcpyHostToDevice));
    cudaResourceDesc resource{cudaResourceTypePitch2D};
    resource.res.pitch2D = {rows, channels, 8, 8, pitch};
    cudaTextureDesc settings{};
    cudaTextureObject_t rowsTexture = 0, cubeTexture = 0;
    CHECK(cudaCreateTextureObject(&rowsTexture, &resource, &settings, nullptr));

    resource = {cudaResourceTypeArray};
    resource.res.array.array = cube;
    settings.filterMode = cudaFilterModeLinear;
    settings.normalizedCoords = 1;
    cudaSurfaceObject_t surface = 0;
    CHECK(cudaCreateTextureObject(&cubeTexture, &resource, &settings, nullptr));
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
    makeMistakes(cube, channels);

    darken<<<1, dim3(8, 8)>>>(surface);
    resample<<<1, dim3(8, 8)>>>(cubeTexture, rows, pitch);
    spoil<<<1, dim3(8, 8)>>>(surface, 0);
    darken<<<1, dim3(8, 8)>>>(surface);
    keep("cube", copy3D(cube, {8, 8, 6}, counting(384), cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy2D(pitched.data(), 32, rows, pitch, 32, 8, cudaMemcpyDeviceToHost));
    keep("pitched", pitched);
    std::fflush(stdout);
    if (count > 1)
        std::abort();
    CHECK(cudaDestroySurfaceObject(surface));
    CHECK(cudaDestroyTextureObject(cubeTexture));
    CHECK(cudaFreeArray(cube));
    CHECK(cudaFree(rows));
    return 7;
}
