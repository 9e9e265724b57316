#include "codegen/ProgramPlan.h"
#include "codegen/RuntimeNames.h"
#include "codegen/Statements.h"
#include "model/Layout.h"

namespace tb {
namespace {

void allocateRuntimeMemory(const Descriptor& d, Statements& s)
{
    const bool isLinear = d.memory == Memory::Linear;
    s.add("const size_t rowBytes = {} * {}ULL, rows = {};", d.width, d.format.plane(0).bytes, d.size().height);
    s.add("const std::vector<Scalar> texels = makeTexels(rowBytes * rows, 0);");
    s.add("void* memory = nullptr;");
    if (isLinear) {
        s.add("CHECK(cudaMalloc(&memory, rowBytes));");
        s.add("CHECK(cudaMemcpy(memory, texels.data(), rowBytes, cudaMemcpyHostToDevice));");
    } else {
        s.add("size_t pitch = {}; // In bytes, and a multiple of cudaDevAttrTexturePitchAlignment.", d.pitch);
        s.add("CHECK({});",
              d.pitch != 0 ? "cudaMalloc(&memory, pitch * rows)" : "cudaMallocPitch(&memory, &pitch, rowBytes, rows)");
        s.add("CHECK(cudaMemcpy2D(memory, pitch, texels.data(), rowBytes, rowBytes, rows, cudaMemcpyHostToDevice));");
    }
    s.text += "\n";
    s.add("cudaResourceDesc resource{{}};");
    s.add("resource.resType = cudaResourceType{};", isLinear ? "Linear" : "Pitch2D");
    if (isLinear)
        s.add("resource.res.linear = {{memory, channels, rowBytes}};");
    else
        s.add("resource.res.pitch2D = {{memory, channels, {}, rows, pitch}}; // The width is in texels.", d.width);
}

void allocateRuntimeArray(const ProgramPlan& plan, Statements& s)
{
    const Descriptor& d = plan.descriptor;
    s.add("const cudaExtent extent = make_cudaExtent({}, {}, {}); // In texels, not bytes.", d.width, d.height,
          d.depth);
    s.add("const unsigned flags = {};", runtimeFlagsText(d));
    s.add("cudaArray_t array = nullptr;");
    if (d.isMipmapped()) {
        s.add("cudaMipmappedArray_t mipmapped = nullptr;");
        s.add("CHECK(cudaMallocMipmappedArray(&mipmapped, &channels, extent, {}, flags));", d.mipLevels);
        s.add("for (unsigned level = 0; level < {}; ++level) {{", d.mipLevels);
        s.add("    CHECK(cudaGetMipmappedArrayLevel(&array, mipmapped, level));");
    } else {
        s.add("CHECK(cudaMalloc3DArray(&array, &channels, extent, flags));");
        s.add("{{");
    }
    s.text += cppLevelLayout(plan);
    s.add("    cudaMemcpy3DParms copy{{}};");
    s.add("    copy.srcPtr = make_cudaPitchedPtr(texels.data(), rowBytes, width, rows); // The pitch is in bytes.");
    s.add("    copy.dstArray = array;");
    s.add("    copy.extent = make_cudaExtent(width, height, images); // With an array, in texels.");
    s.add("    copy.kind = cudaMemcpyHostToDevice;");
    s.add("    CHECK(cudaMemcpy3D(&copy));");
    s.add("}}\n");
    const bool isWhole = d.isMipmapped() && !plan.readsSurface();
    s.addIf(d.isMipmapped() && !isWhole,
            "CHECK(cudaGetMipmappedArrayLevel(&array, mipmapped, {})); // A surface has one level.",
            plan.surfaceLevel());
    s.add("cudaResourceDesc resource{{}};");
    s.add("resource.resType = cudaResourceType{};", isWhole ? "MipmappedArray" : "Array");
    s.add("resource.res.{};", isWhole ? "mipmap.mipmap = mipmapped" : "array.array = array");
}

Result<void> makeRuntimeTexture(const ProgramPlan& plan, Statements& s)
{
    const Sampler& sampler = plan.sampling.sampler;
    const std::string readMode = TB_TRY(runtimeReadMode(plan.descriptor, sampler));
    s.add("cudaTextureDesc texture{{}};");
    for (size_t axis = 0; axis < sampler.address.size() && plan.descriptor.shape() != Shape::Linear; ++axis)
        s.add("texture.addressMode[{}] = {};", axis, runtimeName(sampler.address[axis]));
    s.addIf(plan.descriptor.shape() != Shape::Linear, "texture.filterMode = {};", runtimeName(sampler.filter));
    s.add("texture.readMode = {};", readMode);
    s.addIf(sampler.normalizedCoordinates, "texture.normalizedCoords = 1;");
    s.addIf(sampler.srgb, "texture.sRGB = 1;");
    s.addIf(sampler.seamless, "texture.seamlessCubemap = 1;");
    s.addIf(!sampler.trilinearOptimization, "texture.disableTrilinearOptimization = 1;");
    s.text += cppBorderColor(sampler) + cppMipSettings(plan, runtimeName(sampler.mipFilter));
    if (sampler.view) {
        s.add("cudaResourceViewDesc view{{}};");
        s.add("view.format = cudaResViewFormat{};", runtimeViewFormatName(sampler.view->format));
        s.text += cppViewRanges(plan.descriptor, *sampler.view);
    }
    s.add("cudaTextureObject_t tex = 0;");
    s.add("CHECK(cudaCreateTextureObject(&tex, &resource, &texture, {}));", sampler.view ? "&view" : "nullptr");
    return {};
}

} // namespace

Result<std::string> runtimeProgram(const ProgramPlan& plan)
{
    const Descriptor& d = plan.descriptor;
    if (d.has(flag::kVideo))
        return fail(ErrorKind::BadArgument,
                    "The runtime has no name for the video flag, which YUV arrays need. Use the driver API.");
    const ChannelDescription channels = channelDescriptionOf(d.format);
    Statements allocate;
    allocate.add("const cudaChannelFormatDesc channels = {{{}, cudaChannelFormatKind{}}};", channels.bits,
                 channels.kind);
    if (d.memory == Memory::Array)
        allocateRuntimeArray(plan, allocate);
    else
        allocateRuntimeMemory(d, allocate);

    Statements texture;
    if (plan.readsSurface()) {
        texture.add("cudaSurfaceObject_t surf = 0;");
        texture.add("CHECK(cudaCreateSurfaceObject(&surf, &resource));");
    } else {
        TB_TRY(makeRuntimeTexture(plan, texture));
    }
    texture.text += "\n";
    texture.add("Result* result = nullptr;");
    texture.add("CHECK(cudaMalloc(&result, sizeof(Result)));");

    Statements read;
    read.add("    fetch<<<1, 1>>>({}, f, result);", plan.readsSurface() ? "surf" : "tex");
    read.add("    CHECK(cudaGetLastError());");
    read.add("    CHECK(cudaMemcpy(got, result, sizeof got, cudaMemcpyDeviceToHost));");
    Statements cleanUp;
    cleanUp.add("CHECK(cudaFree(result));");
    cleanUp.add("CHECK({});", plan.readsSurface() ? "cudaDestroySurfaceObject(surf)" : "cudaDestroyTextureObject(tex)");
    const char* freeArray = d.isMipmapped() ? "cudaFreeMipmappedArray(mipmapped)" : "cudaFreeArray(array)";
    cleanUp.add("CHECK({});", d.memory == Memory::Array ? freeArray : "cudaFree(memory)");
    return cppProgram(plan, {"", "#include <cuda_runtime.h>", std::string(kRuntimeCheck), allocate.text, texture.text,
                             read.text, cleanUp.text});
}

} // namespace tb
