#include "codegen/CodeExport.h"

#include "codegen/ProgramPlan.h"
#include "codegen/RuntimeNames.h"
#include "codegen/Statements.h"
#include "model/DescriptorText.h"

namespace tb {
namespace {

using UploadParts = std::map<std::string, std::string>;

std::string indented(std::initializer_list<std::string> lines, size_t depth = 1)
{
    Statements statements;
    for (const std::string& line : lines)
        statements.addIf(!line.empty(), "{}{}", std::string(4 * (depth - 1), ' '), line);
    return statements.text;
}

/// The two C++ APIs differ here only in their names.
void addHostMemory(MemoryKind host, bool isDriver, UploadParts& parts, const std::string& freeDevice)
{
    const auto choose = [&](const char* runtime, const char* driver) {
        return std::string(isDriver ? driver : runtime);
    };
    std::string release = "std::free(host);";
    parts["host"] = indented({"void* host = std::malloc(bytes);"});
    if (host == MemoryKind::Registered) {
        parts["host"] +=
            indented({"// Registering is slow: do it once, and keep the memory.",
                      choose("CHECK(cudaHostRegister(host, bytes, 0));", "CHECK(cuMemHostRegister(host, bytes, 0));")});
        release = choose("CHECK(cudaHostUnregister(host));", "CHECK(cuMemHostUnregister(host));") + "\n    " + release;
    } else if (host != MemoryKind::Pageable) {
        const bool combines = host == MemoryKind::WriteCombined;
        parts["host"] = indented(
            {"// Pinning is slow: do it once, and keep the memory.",
             combines ? "// The host reads write-combined memory very slowly, so only write to it." : "",
             "void* host = nullptr;",
             fmt::format("CHECK({}(&host, bytes, {}));", choose("cudaHostAlloc", "cuMemHostAlloc"),
                         combines ? choose("cudaHostAllocWriteCombined", "CU_MEMHOSTALLOC_WRITECOMBINED") : "0")});
        release = choose("CHECK(cudaFreeHost(host));", "CHECK(cuMemFreeHost(host));");
    }
    parts["cleanUp"] = indented({choose("CHECK(cudaStreamDestroy(stream));", "CHECK(cuStreamDestroy(stream));"),
                                 release, fmt::format("CHECK({});", freeDevice)});
    parts["describe"] += indented({choose("cudaStream_t stream = nullptr;", "CUstream stream = nullptr;"),
                                   choose("CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));",
                                          "CHECK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));")});
    parts["upload"] +=
        indented({choose("CHECK(cudaStreamSynchronize(stream));", "CHECK(cuStreamSynchronize(stream));") +
                  " // Until then, the host's memory must stay as it is."},
                 2);
}

void addRuntimeUpload(const Descriptor& d, MemoryKind host, UploadParts& parts)
{
    parts.insert({{"header", "cuda_runtime.h"}, {"check", std::string(kRuntimeCheck)}, {"build", ""}, {"start", ""}});
    const bool isArray = d.memory == Memory::Array;
    if (d.memory == Memory::Linear) {
        parts["allocate"] = indented({"void* memory = nullptr;", "CHECK(cudaMalloc(&memory, bytes));"});
        parts["upload"] = indented({"CHECK(cudaMemcpyAsync(memory, host, bytes, cudaMemcpyHostToDevice, stream));"}, 2);
        parts["readBack"] = indented({"CHECK(cudaMemcpy(back.data(), memory, bytes, cudaMemcpyDeviceToHost));"});
        return addHostMemory(host, false, parts, "cudaFree(memory)");
    }
    const ChannelDescription channels = channelDescriptionOf(d.format);
    parts["allocate"] =
        isArray
            ? indented({fmt::format("const cudaChannelFormatDesc channels = {{{}, cudaChannelFormatKind{}}};",
                                    channels.bits, channels.kind),
                        "cudaArray_t memory = nullptr;",
                        fmt::format("CHECK(cudaMalloc3DArray(&memory, &channels, make_cudaExtent({}, {}, {}), {}));",
                                    d.width, d.height, d.depth, runtimeFlagsText(d))})
            : indented({"cudaPitchedPtr memory{};",
                        "CHECK(cudaMalloc3D(&memory, make_cudaExtent(rowBytes, rows, images)));"});
    const char* field = isArray ? "Array" : "Ptr";
    parts["describe"] = indented(
        {"cudaMemcpy3DParms up{};", fmt::format("up.srcPtr = make_cudaPitchedPtr(host, rowBytes, {}, rows);", d.width),
         fmt::format("up.dst{} = memory;", field),
         isArray ? fmt::format("up.extent = make_cudaExtent({}, {}, images); // With an array, in texels.", d.width,
                               d.size().height)
                 : "up.extent = make_cudaExtent(rowBytes, rows, images); // Without an array, in bytes.",
         "up.kind = cudaMemcpyHostToDevice;"});
    parts["upload"] = indented({"CHECK(cudaMemcpy3DAsync(&up, stream));"}, 2);
    parts["readBack"] =
        indented({"cudaMemcpy3DParms down{};", fmt::format("down.src{} = memory;", field),
                  fmt::format("down.dstPtr = make_cudaPitchedPtr(back.data(), rowBytes, {}, rows);", d.width),
                  "down.extent = up.extent;", "down.kind = cudaMemcpyDeviceToHost;", "CHECK(cudaMemcpy3D(&down));"});
    addHostMemory(host, false, parts, isArray ? "cudaFreeArray(memory)" : "cudaFree(memory.ptr)");
}

std::string driverCopy(std::string_view name, std::string_view host, std::string_view device, std::string_view pointer,
                       bool isArray)
{
    const auto field = [&](std::string_view side, std::string_view assignment) {
        return fmt::format("{}.{}{};", name, side, assignment);
    };
    return indented({fmt::format("CUDA_MEMCPY3D {}{{}};", name), field(host, "MemoryType = CU_MEMORYTYPE_HOST"),
                     field(host, fmt::format("Host = {}", pointer)), field(host, "Pitch = rowBytes"),
                     field(device, isArray ? "MemoryType = CU_MEMORYTYPE_ARRAY" : "MemoryType = CU_MEMORYTYPE_DEVICE"),
                     field(device, isArray ? "Array = memory" : "Device = memory"),
                     isArray ? "" : field(device, "Pitch = pitch"), field("", "WidthInBytes = rowBytes"),
                     fmt::format("{0}.Height = {0}.srcHeight = {0}.dstHeight = rows;", name),
                     field("", "Depth = images")});
}

void addDriverUploadParts(const Descriptor& d, MemoryKind host, UploadParts& parts)
{
    parts.insert({{"header", "cuda.h"}, {"check", std::string(kDriverCheck)}, {"build", " -lcuda"}});
    parts["start"] = indented({"CUdevice device = 0;", "CUcontext context = nullptr;", "CHECK(cuInit(0));",
                               "CHECK(cuDeviceGet(&device, 0));", "CHECK(cuDevicePrimaryCtxRetain(&context, device));",
                               "CHECK(cuCtxSetCurrent(context));"});
    const bool isArray = d.memory == Memory::Array;
    if (d.memory == Memory::Linear) {
        parts["allocate"] = indented({"CUdeviceptr memory = 0;", "CHECK(cuMemAlloc(&memory, bytes));"});
        parts["upload"] = indented({"CHECK(cuMemcpyHtoDAsync(memory, host, bytes, stream));"}, 2);
        parts["readBack"] = indented({"CHECK(cuMemcpyDtoH(back.data(), memory, bytes));"});
    } else {
        parts["allocate"] =
            isArray
                ? indented({fmt::format(
                                "const CUDA_ARRAY3D_DESCRIPTOR descriptor = {{{}, {}, {}, CU_AD_FORMAT_{}, {}, {}}};",
                                d.width, d.height, d.depth, d.format.row().driverName, d.format.channels(),
                                driverFlagsText(d.flags)),
                            "CUarray memory = nullptr;", "CHECK(cuArray3DCreate(&memory, &descriptor));"})
                : indented({"CUdeviceptr memory = 0;", "size_t pitch = 0;",
                            "CHECK(cuMemAllocPitch(&memory, &pitch, rowBytes, rows, 16));"});
        parts["describe"] = driverCopy("up", "src", "dst", "host", isArray);
        parts["upload"] = indented({"CHECK(cuMemcpy3DAsync(&up, stream));"}, 2);
        parts["readBack"] =
            driverCopy("down", "dst", "src", "back.data()", isArray) + indented({"CHECK(cuMemcpy3D(&down));"});
    }
    addHostMemory(host, true, parts, isArray ? "cuArrayDestroy(memory)" : "cuMemFree(memory)");
    parts["cleanUp"] += indented({"CHECK(cuDevicePrimaryCtxRelease(device));"});
}

Result<std::string> cupyUpload(const Descriptor& d, MemoryKind host, UploadParts parts)
{
    if (!d.format.isPlain() || d.format.encoding() == Encoding::Unorm1010102 || d.shape() == Shape::OneDLayered ||
        d.memory == Memory::Pitched || host == MemoryKind::WriteCombined)
        return fail(ErrorKind::BadArgument,
                    "CuPy cannot express this case: it has no block or packed formats, copies to layered 1D arrays, "
                    "pitched allocations or write-combined arrays. Use the runtime or the driver API.");
    const Format stored = d.format.asIntegers();
    const ChannelDescription channels = channelDescriptionOf(stored);
    const bool isArray = d.memory == Memory::Array;
    const bool registers = host == MemoryKind::Registered;
    parts.insert({{"shape", numpyShape(d)},
                  {"scalar", numpyType(stored.encoding())},
                  {"upload", isArray ? "copy_from" : "set"},
                  {"readBack", isArray ? "memory.copy_to(back)" : "memory.get(out=back)"},
                  {"cleanUp", registers ? "runtime.hostUnregister(host.ctypes.data)" : ""}});
    parts["allocate"] =
        isArray ? fmt::format("channels = texture.ChannelFormatDescriptor({}, runtime.cudaChannelFormatKind{})\nmemory "
                              "= texture.CUDAarray(channels, {}, {}, {}, flags={:#x})",
                              channels.bits, channels.kind, d.width, d.height, d.depth, d.flags)
                : "memory = cupy.empty(shape, dtype)";
    parts["host"] = host == MemoryKind::Pinned
                        ? "host = cupyx.empty_pinned(shape, dtype)  # Pinning is slow: do it once, and keep the memory."
                        : "host = np.empty(shape, dtype)";
    parts["host"] +=
        registers ? "\nruntime.hostRegister(host.ctypes.data, host.nbytes, 0)  # Slow: do it once, and keep the memory."
                  : "";
    return fillTemplate(
#include "UploadPyTemplate.inc"
        , parts);
}

} // namespace

Result<std::string> generateUploadProgram(CodeApi api, const Descriptor& descriptor, MemoryKind host)
{
    if (descriptor.has(flag::kVideo))
        return fail(
            ErrorKind::BadArgument,
            "Video arrays are uploaded plane by plane. The sampler's Copy as Code shows how, for the driver API.");
    Descriptor d = descriptor;
    d.mipLevels = 0;
    const PlaneLayout plane = packedLayout(d.format, d.levelExtent(0)).planes[0];
    UploadParts parts{{"array", fmt::format("an array ({})", summary(d))},
                      {"memory", std::string(memoryKindName(host))}};
    if (api == CodeApi::CuPy)
        return cupyUpload(d, host, parts);
    parts.insert({{"rowBytes", std::to_string(plane.rowBytes)},
                  {"rows", std::to_string(plane.rows)},
                  {"images", std::to_string(d.levelExtent(0).depth)}});
    (api == CodeApi::Driver ? addDriverUploadParts : addRuntimeUpload)(d, host, parts);
    return fillTemplate(
#include "UploadTemplate.inc"
        , parts);
}

} // namespace tb
