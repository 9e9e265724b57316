// The same for the driver API, with the kernels in kernels.ptx. It has no runtime linked in.
#include "support.h"

#include <cuda.h>

std::vector<float> copy3D(CUarray array, size_t width, size_t height, size_t depth, std::vector<float> values,
                          bool isUpload)
{
    CUDA_MEMCPY3D copy{};
    copy.srcMemoryType = isUpload ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_ARRAY;
    copy.dstMemoryType = isUpload ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_HOST;
    copy.srcArray = copy.dstArray = array;
    copy.srcHost = copy.dstHost = values.data();
    copy.srcPitch = copy.dstPitch = copy.WidthInBytes = width * 4;
    copy.srcHeight = copy.dstHeight = copy.Height = height;
    copy.Depth = depth;
    CHECK(cuMemcpy3D(&copy));
    return values;
}

void launch(CUmodule module, const char* name, std::vector<void*> arguments)
{
    CUfunction kernel = nullptr;
    CHECK(cuModuleGetFunction(&kernel, module, name));
    CHECK(cuLaunchKernel(kernel, 1, 1, 1, 8, 8, 1, 0, nullptr, arguments.data(), nullptr));
}

int main(int count, char**)
{
    CUcontext context = nullptr;
    CUmodule module = nullptr;
    CHECK(cuInit(0));
    CHECK(cuDevicePrimaryCtxRetain(&context, 0));
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuModuleLoad(&module, "kernels.ptx"));

    CUDA_ARRAY3D_DESCRIPTOR descriptor{
        8, 9, 6, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_SURFACE_LDST};
    CUarray cube = nullptr;
    std::printf("%d\n", cuArray3DCreate(&cube, &descriptor));
    descriptor.Height = 8;
    CHECK(cuArray3DCreate(&cube, &descriptor));
    copy3D(cube, 8, 8, 6, counting(384), true);

    CUmipmappedArray layers = nullptr;
    descriptor = {8, 4, 3, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_LAYERED};
    CHECK(cuMipmappedArrayCreate(&layers, &descriptor, 2));
    for (unsigned level = 0; level < 2; ++level) {
        CUarray array = nullptr;
        CHECK(cuMipmappedArrayGetLevel(&array, layers, level));
        copy3D(array, 8 >> level, 4 >> level, 3, counting(96 >> 2 * level, 1000.f * level), true);
        keep("level" + std::to_string(level),
             copy3D(array, 8 >> level, 4 >> level, 3, counting(96 >> 2 * level), false));
    }

    CUdeviceptr rows = 0;
    size_t pitch = 32;
    std::vector<float> pitched = counting(64);
    CHECK(cuMemAlloc(&rows, 8 * pitch));
    CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_PITCH2D};
    resource.res.pitch2D = {rows, CU_AD_FORMAT_FLOAT, 1, 8, 8, pitch};
    CUDA_TEXTURE_DESC settings{};
    CUtexObject rowsTexture = 0, cubeTexture = 0;
    CHECK(cuTexObjectCreate(&rowsTexture, &resource, &settings, nullptr));
    CHECK(cuMemcpyHtoD(rows, pitched.data(), 8 * pitch));

    resource = {CU_RESOURCE_TYPE_ARRAY};
    resource.res.array.hArray = cube;
    settings.filterMode = CU_TR_FILTER_MODE_LINEAR;
    settings.flags = CU_TRSF_NORMALIZED_COORDINATES;
    CUsurfObject surface = 0;
    CHECK(cuTexObjectCreate(&cubeTexture, &resource, &settings, nullptr));
    CHECK(cuSurfObjectCreate(&surface, &resource));

    float zero = 0;
    launch(module, "_Z6darkeny", {&surface});
    launch(module, "_Z8resampleyPfm", {&cubeTexture, &rows, &pitch});
    launch(module, "_Z5spoilyf", {&surface, &zero});
    launch(module, "_Z6darkeny", {&surface});
    keep("cube", copy3D(cube, 8, 8, 6, counting(384), false));
    CHECK(cuMemcpyDtoH(pitched.data(), rows, 8 * pitch));
    keep("pitched", pitched);
    std::fflush(stdout);
    if (count > 1)
        std::abort();
    CHECK(cuDevicePrimaryCtxRelease(0));
    return 7;
}
