#include "codegen/ProgramPlan.h"
#include "codegen/Statements.h"
#include "model/Layout.h"

#include <algorithm>
#include <cctype>

namespace tb {
namespace {

std::string inCapitals(std::string text)
{
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
    return text;
}

std::string driverFilterName(Filter filter)
{
    return "CU_TR_FILTER_MODE_" + inCapitals(kFilterNames[static_cast<size_t>(filter)]);
}

std::string driverViewFormatName(Format format)
{
    const Encoding encoding = format.encoding();
    if (format.isBlockCompressed()) {
        const bool isSigned = texel::hasNegativeCodes(format.decoded().encoding()) || encoding == Encoding::Bc6hSigned;
        return fmt::format("{}_{}", isSigned ? "SIGNED" : "UNSIGNED", inCapitals(split(format.name(), "-").front()));
    }
    const char* integer = texel::isSignedInteger(encoding) ? "SINT" : "UINT";
    return fmt::format("{}_{}X{}", texel::isFloat(encoding) ? "FLOAT" : integer, format.channels(),
                       format.row().elementBytes * 8);
}

void addDriverUpload(std::string_view target, Statements& s)
{
    s.add("    CUDA_MEMCPY3D copy{{}};");
    s.add("    copy.srcMemoryType = CU_MEMORYTYPE_HOST;");
    s.add("    copy.srcHost = texels.data();");
    s.add("    copy.srcPitch = rowBytes;");
    s.add("    copy.srcHeight = rows;");
    s.add("    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;");
    s.add("    copy.dstArray = {};", target);
    s.add("    copy.WidthInBytes = rowBytes;");
    s.add("    copy.Height = rows;");
    s.add("    copy.Depth = images;");
    s.add("    CHECK(cuMemcpy3D(&copy));");
    s.add("}}\n");
}

void allocateDriverMemory(const Descriptor& d, Statements& s)
{
    const bool isLinear = d.memory == Memory::Linear;
    s.add("const size_t rowBytes = {} * {}ULL, rows = {};", d.width, d.format.plane(0).bytes, d.size().height);
    s.add("const std::vector<Scalar> texels = makeTexels(rowBytes * rows, 0);");
    s.add("CUdeviceptr memory = 0;");
    if (isLinear) {
        s.add("CHECK(cuMemAlloc(&memory, rowBytes));");
        s.add("CHECK(cuMemcpyHtoD(memory, texels.data(), rowBytes));");
    } else {
        s.add("size_t pitch = {}; // In bytes, and a multiple of CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT.",
              d.pitch);
        s.add("CHECK({});", d.pitch != 0 ? "cuMemAlloc(&memory, pitch * rows)"
                                         : "cuMemAllocPitch(&memory, &pitch, rowBytes, rows, 16)");
        for (const char* line :
             {"CUDA_MEMCPY2D copy{};", "copy.srcMemoryType = CU_MEMORYTYPE_HOST;", "copy.srcHost = texels.data();",
              "copy.srcPitch = rowBytes;", "copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;", "copy.dstDevice = memory;",
              "copy.dstPitch = pitch;", "copy.WidthInBytes = rowBytes;", "copy.Height = rows;",
              "CHECK(cuMemcpy2D(&copy));"})
            s.add("{}", line);
    }
    s.text += "\n";
    s.add("CUDA_RESOURCE_DESC resource{{}};");
    s.add("resource.resType = CU_RESOURCE_TYPE_{};", isLinear ? "LINEAR" : "PITCH2D");
    const std::string format = fmt::format("CU_AD_FORMAT_{}, {}", d.format.row().driverName, d.format.channels());
    if (isLinear)
        s.add("resource.res.linear = {{memory, {}, rowBytes}};", format);
    else
        s.add("resource.res.pitch2D = {{memory, {}, {}, rows, pitch}}; // The width is in texels.", format, d.width);
}

void uploadPlanes(const Descriptor& d, Statements& s)
{
    const PackedLayout layout = packedLayout(d.format, d.size());
    std::vector<std::string> sizes;
    for (const PlaneLayout& plane : std::span(layout.planes).first(layout.planeCount))
        sizes.push_back(fmt::format("{{{}, {}}}", plane.rowBytes, plane.rows));
    s.add("// Each plane is an ordinary array, and is copied and fetched on its own.");
    s.add("CUarray planes[{}] = {{}};", layout.planeCount);
    s.add("const size_t planeSizes[][2] = {{{}}};", join(sizes, ", "));
    s.add("for (unsigned plane = 0; plane < {}; ++plane) {{", layout.planeCount);
    s.add("    CHECK(cuArrayGetPlane(&planes[plane], array, plane));");
    s.add("    const size_t rowBytes = planeSizes[plane][0], rows = planeSizes[plane][1], images = {};", d.layers());
    s.add("    std::vector<Scalar> texels = makeTexels(rowBytes * rows * images, plane);");
    addDriverUpload("planes[plane]", s);
}

void allocateDriverArray(const ProgramPlan& plan, Statements& s)
{
    const Descriptor& d = plan.descriptor;
    s.add("CUDA_ARRAY3D_DESCRIPTOR descriptor{{}};");
    s.add("descriptor.Width = {}; // In texels, not bytes.", d.width);
    s.add("descriptor.Height = {};", d.height);
    s.add("descriptor.Depth = {};", d.depth);
    s.add("descriptor.Format = CU_AD_FORMAT_{};", d.format.row().driverName);
    s.add("descriptor.NumChannels = {};", d.format.channels());
    s.add("descriptor.Flags = {};", driverFlagsText(d.flags));
    s.add("CUarray array = nullptr;");
    if (d.isMipmapped()) {
        s.add("CUmipmappedArray mipmapped = nullptr;");
        s.add("CHECK(cuMipmappedArrayCreate(&mipmapped, &descriptor, {}));", d.mipLevels);
        s.add("for (unsigned level = 0; level < {}; ++level) {{", d.mipLevels);
        s.add("    CHECK(cuMipmappedArrayGetLevel(&array, mipmapped, level));");
    } else {
        s.add("CHECK(cuArray3DCreate(&array, &descriptor));");
        s.addIf(!d.format.isYuv(), "{{");
    }
    if (d.format.isYuv()) {
        uploadPlanes(d, s);
    } else {
        s.text += cppLevelLayout(plan);
        addDriverUpload("array", s);
    }
    const bool isWhole = d.isMipmapped() && !plan.readsSurface();
    s.addIf(d.isMipmapped() && !isWhole,
            "CHECK(cuMipmappedArrayGetLevel(&array, mipmapped, {})); // A surface has one level.", plan.surfaceLevel());
    s.add("CUDA_RESOURCE_DESC resource{{}};");
    s.add("resource.resType = CU_RESOURCE_TYPE_{};", isWhole ? "MIPMAPPED_ARRAY" : "ARRAY");
    if (isWhole)
        s.add("resource.res.mipmap.hMipmappedArray = mipmapped;");
    else
        s.add("resource.res.array.hArray = {};",
              d.format.isYuv() ? fmt::format("planes[{}]", plan.sampling.sampler.plane) : "array");
}

void makeDriverTexture(const ProgramPlan& plan, Statements& s)
{
    const Sampler& sampler = plan.sampling.sampler;
    std::vector<std::string> flags;
    for (const auto& [isSet, name] : {std::pair(sampler.readAsInteger, "READ_AS_INTEGER"),
                                      {sampler.normalizedCoordinates, "NORMALIZED_COORDINATES"},
                                      {sampler.srgb, "SRGB"},
                                      {!sampler.trilinearOptimization, "DISABLE_TRILINEAR_OPTIMIZATION"},
                                      {sampler.seamless, "SEAMLESS_CUBEMAP"}}) {
        if (isSet)
            flags.push_back(fmt::format("CU_TRSF_{}", name));
    }
    s.add("CUDA_TEXTURE_DESC texture{{}};");
    for (size_t axis = 0; axis < sampler.address.size() && plan.descriptor.shape() != Shape::Linear; ++axis)
        s.add("texture.addressMode[{}] = CU_TR_ADDRESS_MODE_{};", axis,
              inCapitals(kAddressModeNames[static_cast<size_t>(sampler.address[axis])]));
    s.addIf(plan.descriptor.shape() != Shape::Linear, "texture.filterMode = {};", driverFilterName(sampler.filter));
    s.addIf(!flags.empty(), "texture.flags = {};", join(flags, " | "));
    s.text += cppBorderColor(sampler) + cppMipSettings(plan, driverFilterName(sampler.mipFilter));
    if (sampler.view) {
        s.add("CUDA_RESOURCE_VIEW_DESC view{{}};");
        s.add("view.format = CU_RES_VIEW_FORMAT_{};", driverViewFormatName(sampler.view->format));
        s.text += cppViewRanges(plan.descriptor, *sampler.view);
    }
    s.add("CUtexObject tex = 0;");
    s.add("CHECK(cuTexObjectCreate(&tex, &resource, &texture, {}));", sampler.view ? "&view" : "nullptr");
}

} // namespace

Result<std::string> driverProgram(const ProgramPlan& plan)
{
    const Descriptor& d = plan.descriptor;
    Statements allocate;
    allocate.add("// The <<<>>> launch below runs in whichever context is current.");
    for (const char* line : {"CUdevice device = 0;", "CUcontext context = nullptr;", "CHECK(cuInit(0));",
                             "CHECK(cuDeviceGet(&device, 0));", "CHECK(cuDevicePrimaryCtxRetain(&context, device));",
                             "CHECK(cuCtxSetCurrent(context));\n"})
        allocate.add("{}", line);
    if (d.memory == Memory::Array)
        allocateDriverArray(plan, allocate);
    else
        allocateDriverMemory(d, allocate);

    Statements texture;
    if (plan.readsSurface()) {
        texture.add("CUsurfObject surf = 0;");
        texture.add("CHECK(cuSurfObjectCreate(&surf, &resource));");
    } else {
        makeDriverTexture(plan, texture);
    }
    texture.text += "\n";
    texture.add("CUdeviceptr result = 0;");
    texture.add("CHECK(cuMemAlloc(&result, sizeof(Result)));");

    Statements read;
    read.add("    fetch<<<1, 1>>>({}, f, reinterpret_cast<Result*>(result));", plan.readsSurface() ? "surf" : "tex");
    read.add("    CHECK(cuMemcpyDtoH(got, result, sizeof got));");
    Statements cleanUp;
    cleanUp.add("CHECK(cuMemFree(result));");
    cleanUp.add("CHECK({});", plan.readsSurface() ? "cuSurfObjectDestroy(surf)" : "cuTexObjectDestroy(tex)");
    const char* freeArray = d.isMipmapped() ? "cuMipmappedArrayDestroy(mipmapped)" : "cuArrayDestroy(array)";
    cleanUp.add("CHECK({});", d.memory == Memory::Array ? freeArray : "cuMemFree(memory)");
    cleanUp.add("CHECK(cuDevicePrimaryCtxRelease(device));");
    return cppProgram(plan, {" -lcuda", "#include <cuda.h>", std::string(kDriverCheck), allocate.text, texture.text,
                             read.text, cleanUp.text});
}

} // namespace tb
