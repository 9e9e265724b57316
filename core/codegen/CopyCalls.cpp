#include "codegen/CopyCalls.h"

#include "base/Text.h"

namespace tb {
namespace {

using CallSide = CopyCalls::Side;

std::string runtimeCopyKind(const CallSide& target, const CallSide& source, bool isInferred)
{
    const auto place = [](const CallSide& side) { return isOnHost(side.kind) ? "Host" : "Device"; };
    return isInferred ? "cudaMemcpyDefault" : fmt::format("cudaMemcpy{}To{}", place(source), place(target));
}

std::string asDeviceAddress(const CallSide& side)
{
    return isOnHost(side.kind) ? fmt::format("CUdeviceptr({})", side.handle) : side.handle;
}

/// `end` is "src" or "dst".
std::string driverEnd(std::string_view end, const CallSide& side, bool isInferred)
{
    const auto field = [&](std::string_view name, std::string_view value) {
        return fmt::format("copy.{}{} = {};\n", end, name, value);
    };
    if (side.kind == MemoryKind::Array) {
        std::string text = field("MemoryType", "CU_MEMORYTYPE_ARRAY") + field("Array", side.handle);
        constexpr std::array kAxes{"XInBytes", "Y", "Z"};
        for (size_t axis = 0; axis < side.corner.size(); ++axis)
            text += side.corner[axis] == "0" ? "" : field(kAxes[axis], side.corner[axis]);
        return text;
    }
    const std::string place = isOnHost(side.kind) && !isInferred
                                  ? field("MemoryType", "CU_MEMORYTYPE_HOST") + field("Host", side.handle)
                                  : field("MemoryType", isInferred ? "CU_MEMORYTYPE_UNIFIED" : "CU_MEMORYTYPE_DEVICE") +
                                        field("Device", asDeviceAddress(side));
    return place + field("Pitch", side.pitch) + field("Height", side.imageRows);
}

std::string runtimeEnd(std::string_view end, const CallSide& side)
{
    if (side.kind != MemoryKind::Array)
        return fmt::format("copy.{}Ptr = make_cudaPitchedPtr({}, {}, p.rowBytes, {});\n", end, side.handle, side.pitch,
                           side.imageRows);
    const std::string array = fmt::format("copy.{}Array = {};\n", end, side.handle);
    return side.corner.empty() ? array
                               : fmt::format("{}copy.{}Pos = make_cudaPos({});\n", array, end, join(side.corner, ", "));
}

std::string boxCallSuffix(CopyCalls::Manner manner)
{
    return fmt::format("3D{}{}", manner.isPeerToPeer ? "Peer" : "",
                       manner.isOnStream ? "Async(&copy, stream)" : "(&copy)");
}

} // namespace

std::string forEachPart(std::string_view body)
{
    return fmt::format("for (size_t i = 0; i < partCount; ++i) {{\n{}{}}}\n",
                       body.find("p.") != std::string_view::npos ? "    const Part& p = parts[i];\n" : "",
                       indentLines(body));
}

std::string CopyCalls::call(std::string_view runtime, std::string_view driver) const
{
    return fmt::format("CHECK({});\n", pick(runtime, driver));
}

std::string CopyCalls::allocateOnHost(const Variable& memory) const
{
    const std::string& name = memory.name;
    std::string plain = fmt::format("auto* {} = new unsigned char[bytes];\n", name);
    if (memory.kind == MemoryKind::Pageable)
        return plain;
    if (memory.kind == MemoryKind::Registered)
        return fmt::format("{}CHECK({}({}, bytes, 0)); // Slow: do it once, and keep the memory.\n", plain,
                           pick("cudaHostRegister", "cuMemHostRegister"), name);
    const bool combines = memory.kind == MemoryKind::WriteCombined;
    return fmt::format("unsigned char* {0} = nullptr; // Pinning is slow: do it once, and keep the memory.\n"
                       "CHECK({1}(reinterpret_cast<void**>(&{0}), bytes, {2}));{3}\n",
                       name, pick("cudaHostAlloc", "cuMemHostAlloc"),
                       combines ? pick("cudaHostAllocWriteCombined", "CU_MEMHOSTALLOC_WRITECOMBINED") : "0",
                       combines ? " // The host reads it very slowly." : "");
}

std::string CopyCalls::allocateArray(const std::string& name) const
{
    const Descriptor& d = m_plan.task.descriptor;
    const std::string parts = fmt::format("{} {}[partCount] = {{}};\n", pick("cudaArray_t", "CUarray"), name);
    if (d.isMipmapped())
        return parts + fmt::format("{} {}Mips = nullptr;\n", pick("cudaMipmappedArray_t", "CUmipmappedArray"), name) +
               call(
                   fmt::format("cudaMallocMipmappedArray(&{}Mips, &channels, extent, {}, flags)", name, d.levelCount()),
                   fmt::format("cuMipmappedArrayCreate(&{}Mips, &descriptor, {})", name, d.levelCount())) +
               forEachPart(fmt::format("CHECK({0}(&{1}[i], {1}Mips, i));",
                                       pick("cudaGetMipmappedArrayLevel", "cuMipmappedArrayGetLevel"), name));
    if (d.format.planeCount() > 1)
        return parts +
               fmt::format("CUarray {0}Video = nullptr;\nCHECK(cuArray3DCreate(&{0}Video, &descriptor));\n", name) +
               forEachPart(fmt::format("CHECK(cuArrayGetPlane(&{0}[i], {0}Video, i));", name));
    return parts + call(fmt::format("cudaMalloc3DArray(&{}[0], &channels, extent, flags)", name),
                        fmt::format("cuArray3DCreate(&{}[0], &descriptor)", name));
}

std::string CopyCalls::allocate(const Variable& memory) const
{
    const std::string& name = memory.name;
    const std::string address = pick("unsigned char*", "CUdeviceptr");
    switch (memory.kind) {
    case MemoryKind::Array: return allocateArray(name);
    case MemoryKind::Linear:
        return fmt::format("{0} {1}{{}};\nCHECK({2}(&{1}, bytes));\n", address, name, pick("cudaMalloc", "cuMemAlloc"));
    case MemoryKind::Pitched:
        return fmt::format("{0} {1}[partCount] = {{}};\nsize_t {1}Pitch[partCount] = {{}};\n", address, name) +
               forEachPart(fmt::format("CHECK({0}(&{1}[i], &{1}Pitch[i], p.rowBytes, p.rows * p.images{2}));",
                                       pick("cudaMallocPitch", "cuMemAllocPitch"), name, pick("", ", 16")));
    default: return allocateOnHost(memory);
    }
}

std::string CopyCalls::release(const Variable& memory) const
{
    const auto with = [&](std::string_view runtime, std::string_view driver, std::string_view suffix = {}) {
        return fmt::format("CHECK({}({}{}));\n", pick(runtime, driver), memory.name, suffix);
    };
    const Descriptor& d = m_plan.task.descriptor;
    switch (memory.kind) {
    case MemoryKind::Pageable: return fmt::format("delete[] {};\n", memory.name);
    case MemoryKind::Registered: return with("cudaHostUnregister", "cuMemHostUnregister") + release({memory.name});
    case MemoryKind::Linear: return with("cudaFree", "cuMemFree");
    case MemoryKind::Pitched: return forEachPart(with("cudaFree", "cuMemFree", "[i]"));
    case MemoryKind::Array:
        return d.isMipmapped() ? with("cudaFreeMipmappedArray", "cuMipmappedArrayDestroy", "Mips")
                               : with("cudaFreeArray", "cuArrayDestroy", d.format.planeCount() > 1 ? "Video" : "[0]");
    default: return with("cudaFreeHost", "cuMemFreeHost");
    }
}

CopyCalls::Side CopyCalls::sideOf(const Variable& memory, bool byRegion) const
{
    if (memory.kind == MemoryKind::Array) {
        const std::string box = pick("p.texels", "p.box");
        return {.kind = memory.kind,
                .handle = memory.name + "[i]",
                .corner =
                    byRegion ? std::vector<std::string>{box + ".x", box + ".y", "0"} : std::vector<std::string>()};
    }
    const bool isPitched = memory.kind == MemoryKind::Pitched;
    const std::string pitch = isPitched ? memory.name + "Pitch[i]" : "p.rowBytes";
    return {memory.kind,
            memory.name + (isPitched ? "[i]" : " + p.offset") +
                (byRegion ? fmt::format(" + p.box.y * {} + p.box.x", pitch) : ""),
            pitch, "p.rows"};
}

std::string CopyCalls::runtimeBox(const Side& target, const Side& source, const Size& size, Manner manner) const
{
    const bool hasArray = source.kind == MemoryKind::Array || target.kind == MemoryKind::Array;
    return fmt::format("cudaMemcpy3D{}Parms copy{{}};\n{}{}copy.extent = make_cudaExtent({}, {}, {}); // {}\n{}\n"
                       "CHECK(cudaMemcpy{});\n",
                       manner.isPeerToPeer ? "Peer" : "", runtimeEnd("src", source), runtimeEnd("dst", target),
                       hasArray ? size.width : size.rowBytes, hasArray ? size.height : size.rows, size.images,
                       hasArray ? "With an array, in texels." : "Without an array, in bytes.",
                       manner.isPeerToPeer
                           ? "copy.srcDevice = peer;\ncopy.dstDevice = 0;"
                           : fmt::format("copy.kind = {};", runtimeCopyKind(target, source, manner.infersDirection)),
                       boxCallSuffix(manner));
}

std::string CopyCalls::copyBox(const Side& target, const Side& source, const Size& size, Manner manner) const
{
    if (!m_isDriver)
        return runtimeBox(target, source, size, manner);
    return fmt::format("CUDA_MEMCPY3D{} copy{{}};\n{}{}{}copy.WidthInBytes = {};\ncopy.Height = {};\ncopy.Depth = {};\n"
                       "CHECK(cuMemcpy{});\n",
                       manner.isPeerToPeer ? "_PEER" : "", driverEnd("src", source, manner.infersDirection),
                       driverEnd("dst", target, manner.infersDirection),
                       manner.isPeerToPeer ? "copy.srcContext = peerContext;\ncopy.dstContext = context;\n" : "",
                       size.rowBytes, size.rows, size.images, boxCallSuffix(manner));
}

/// For a whole part that is one run of bytes on both sides.
std::string CopyCalls::copyRun(const Side& target, const Side& source, Manner manner) const
{
    const bool isInferred = manner.infersDirection || (isOnHost(source.kind) && isOnHost(target.kind));
    const bool castsHost = m_isDriver && isInferred;
    const auto letter = [](const Side& side) { return isOnHost(side.kind) ? 'H' : 'D'; };
    return fmt::format(
        "CHECK({}{}({}, {}, p.rowBytes * p.rows * p.images{}{}));\n",
        pick("cudaMemcpy", isInferred ? "cuMemcpy" : fmt::format("cuMemcpy{}to{}", letter(source), letter(target))),
        manner.isOnStream ? "Async" : "", castsHost ? asDeviceAddress(target) : target.handle,
        castsHost ? asDeviceAddress(source) : source.handle,
        pick(", " + runtimeCopyKind(target, source, manner.infersDirection), ""), manner.isOnStream ? ", stream" : "");
}

std::string CopyCalls::copy(const Variable& target, const Variable& source, bool byRegion, Manner manner) const
{
    const Side to = sideOf(target, byRegion);
    const Side from = sideOf(source, byRegion);
    if (!byRegion && !manner.isPeerToPeer && std::max(source.kind, target.kind) <= MemoryKind::Linear)
        return forEachPart(copyRun(to, from, manner));
    const Size size = byRegion ? Size{"p.box.width", "p.box.height", "p.images", "p.texels.width", "p.texels.height"}
                               : Size{"p.rowBytes", "p.rows", "p.images", "p.width", "p.height"};
    return forEachPart(copyBox(to, from, size, manner));
}

std::string CopyCalls::set(const Variable& target, bool byRegion) const
{
    const Side side = sideOf(target, byRegion);
    const std::string inRows = pick("cudaMemset2DAsync", "cuMemsetD2D8Async");
    if (byRegion)
        return forEachPart(fmt::format("for (size_t z = 0; z < p.images; ++z) {{\n"
                                       "    CHECK({0}({1} + z * p.rows * {2},\n"
                                       "          {2}, 0x5a, p.box.width, p.box.height, stream));\n}}",
                                       inRows, side.handle, side.pitch));
    return forEachPart(target.kind == MemoryKind::Pitched
                           ? fmt::format("CHECK({}({}, {}, 0x5a, p.rowBytes, p.rows * p.images, stream));", inRows,
                                         side.handle, side.pitch)
                           : fmt::format("CHECK({}({}, 0x5a, p.rowBytes * p.rows * p.images, stream));",
                                         pick("cudaMemsetAsync", "cuMemsetD8Async"), side.handle));
}

} // namespace tb
