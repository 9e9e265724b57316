// One GPU in host memory, with linear memory and plain arrays of bytes. Its copies end before they return.
#include <cuda.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

struct CUarray_st { // NOLINT(readability-identifier-naming): cuda.h chooses the name
    CUDA_ARRAY3D_DESCRIPTOR descriptor;
    std::vector<char> bytes;
};

struct CUevent_st { // NOLINT(readability-identifier-naming)
    std::chrono::steady_clock::time_point time;
};

namespace {

constexpr size_t kMemory = size_t{1} << 30;

template <class T, class Value>
CUresult give(T* out, Value value)
{
    *out = value;
    return CUDA_SUCCESS;
}

char* at(CUdeviceptr address)
{
    return reinterpret_cast<char*>(address); // NOLINT(performance-no-int-to-ptr)
}

CUresult copy(void* to, const void* from, size_t bytes)
{
    std::memcpy(to, from, bytes);
    return CUDA_SUCCESS;
}

char* rowOf(CUmemorytype type, CUarray array, const void* host, CUdeviceptr device, size_t pitch, size_t rows, size_t y,
            size_t z)
{
    if (type != CU_MEMORYTYPE_ARRAY)
        return at(type == CU_MEMORYTYPE_HOST ? reinterpret_cast<CUdeviceptr>(host) : device) + (z * rows + y) * pitch;
    const CUDA_ARRAY3D_DESCRIPTOR& d = array->descriptor;
    return &array->bytes.at((z * std::max<size_t>(d.Height, 1) + y) * d.Width * d.NumChannels);
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): cuda.h's are not in our style
// clang-format off
CUresult cuDriverGetVersion(int* version) { return give(version, CUDA_VERSION); }
CUresult cuGetErrorName(CUresult, const char**) { return CUDA_ERROR_INVALID_VALUE; }
CUresult cuDeviceGetCount(int* count) { return give(count, 1); }
CUresult cuDeviceGet(CUdevice* device, int ordinal) { return ordinal == 0 ? give(device, 0) : CUDA_ERROR_INVALID_DEVICE; }
CUresult cuDeviceGetName(char* name, int, CUdevice) { return copy(name, "Stand-in", 9); }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) { return give(bytes, kMemory); }
CUresult cuMemGetInfo(size_t* free, size_t* total) { return give(free, *total = kMemory); }

CUresult cuMemAlloc(CUdeviceptr* memory, size_t bytes) { return give(memory, reinterpret_cast<CUdeviceptr>(std::calloc(bytes, 1))); }
CUresult cuMemAllocPitch(CUdeviceptr* memory, size_t* pitch, size_t row, size_t rows, unsigned) { return cuMemAlloc(memory, (*pitch = row) * rows); }
CUresult cuMemHostAlloc(void** memory, size_t bytes, unsigned) { return give(memory, std::malloc(bytes)); }
CUresult cuMemFreeHost(void* memory) { std::free(memory); return CUDA_SUCCESS; }
CUresult cuMemFree(CUdeviceptr memory) { return cuMemFreeHost(at(memory)); }
CUresult cuArrayDestroy(CUarray array) { delete array; return CUDA_SUCCESS; }

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) { return copy(at(to), at(from), bytes); }
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) { return copy(at(to), from, bytes); }
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) { return copy(to, at(from), bytes); }
CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) { return copy(at(to), at(from), bytes); }
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream) { std::memset(at(to), value, bytes); return CUDA_SUCCESS; }
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* box, CUstream) { return cuMemcpy3D(box); }

CUresult cuEventCreate(CUevent* event, unsigned) { return give(event, new CUevent_st); }
CUresult cuEventRecord(CUevent event, CUstream) { return give(&event->time, std::chrono::steady_clock::now()); }
CUresult cuEventElapsedTime(float* out, CUevent start, CUevent end) { return give(out, std::chrono::duration<float, std::milli>(end->time - start->time).count()); }
CUresult cuEventDestroy(CUevent event) { delete event; return CUDA_SUCCESS; }
// clang-format on

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice)
{
    const char* given = std::getenv("STANDIN_CAPABILITY");
    const int capability = std::stoi(given != nullptr ? given : "86");
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return give(value, capability / 10);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return give(value, capability % 10);
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return give(value, 1);
    default: return give(value, 16384);
    }
}

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* d)
{
    if (d->Format != CU_AD_FORMAT_UNSIGNED_INT8 && d->Format != CU_AD_FORMAT_UNORM_INT8X4)
        return CUDA_ERROR_NOT_SUPPORTED;
    const size_t texels = d->Width * std::max<size_t>(d->Height, 1) * std::max<size_t>(d->Depth, 1);
    return give(array, new CUarray_st{*d, std::vector<char>(texels * d->NumChannels)});
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D* box)
{
    const CUDA_MEMCPY3D& c = *box;
    for (size_t z = 0; z < c.Depth; ++z) {
        for (size_t y = 0; y < c.Height; ++y) {
            char* to = rowOf(c.dstMemoryType, c.dstArray, c.dstHost, c.dstDevice, c.dstPitch, c.dstHeight, c.dstY + y,
                             c.dstZ + z);
            char* from = rowOf(c.srcMemoryType, c.srcArray, c.srcHost, c.srcDevice, c.srcPitch, c.srcHeight, c.srcY + y,
                               c.srcZ + z);
            copy(to + c.dstXInBytes, from + c.srcXInBytes, c.WidthInBytes);
        }
    }
    return CUDA_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
