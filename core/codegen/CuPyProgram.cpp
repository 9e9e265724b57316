#include "codegen/ProgramPlan.h"
#include "codegen/RuntimeNames.h"
#include "model/Layout.h"
#include "sampler/FetchText.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

Result<void> checkCuPyHas(const ProgramPlan& plan)
{
    const Descriptor& d = plan.descriptor;
    const Sampler& sampler = plan.sampling.sampler;
    std::vector<std::string> lacks;
    for (const auto& [isUsed, what] :
         {std::pair(d.isMipmapped(), "mipmapped arrays"),
          {!d.format.isPlain() || d.format.encoding() == Encoding::Unorm1010102, "block, YUV or packed formats"},
          {d.shape() == Shape::OneDLayered, "copies to layered 1D arrays"},
          {sampler.view.has_value(), "resource views"},
          {sampler.seamless, "seamless cubemaps"}}) {
        if (isUsed)
            lacks.emplace_back(what);
    }
    if (!lacks.empty())
        return fail(ErrorKind::BadArgument, "CuPy cannot express this case: it has no {}. Use the {}driver API.",
                    join(lacks, ", and no "), d.format.isYuv() ? "" : "runtime or the ");
    return {};
}

std::string cupyAllocation(const Descriptor& d)
{
    if (d.memory == Memory::Linear)
        return "memory = cupy.asarray(texels)\n"
               "resource = texture.ResourceDescriptor(runtime.cudaResourceTypeLinear, arr=memory, chDesc=channels,\n"
               "                                      sizeInBytes=memory.nbytes)";
    if (d.memory == Memory::Pitched)
        return fmt::format(
            "pitch = {}  # In bytes, and a multiple of cudaDevAttrTexturePitchAlignment.\n"
            "memory = cupy.zeros((shape[0], pitch // texels.itemsize), texels.dtype)\n"
            "memory[:, :shape[1]] = cupy.asarray(texels)\n"
            "resource = texture.ResourceDescriptor(runtime.cudaResourceTypePitch2D, arr=memory, chDesc=channels,\n"
            "                                      width={}, height={}, pitchInBytes=pitch)",
            rowPitch(d), d.width, d.height);
    return fmt::format("memory = texture.CUDAarray(channels, {}, {}, {}, flags={:#x})  # In texels. Flags: {}.\n"
                       "memory.copy_from(texels)\n"
                       "resource = texture.ResourceDescriptor(runtime.cudaResourceTypeArray, cuArr=memory)",
                       d.width, d.height, d.depth, d.flags, flagsText(d.flags));
}

Result<std::string> cupyTexture(const ProgramPlan& plan)
{
    if (plan.readsSurface())
        return "surf = texture.SurfaceObject(resource)";
    const Sampler& sampler = plan.sampling.sampler;
    const std::string readMode = TB_TRY(runtimeReadMode(plan.descriptor, sampler));
    std::vector<std::string> arguments{fmt::format("readMode=runtime.{}", readMode)};
    if (plan.descriptor.shape() != Shape::Linear) {
        arguments.push_back(fmt::format("addressModes=(runtime.{}, runtime.{}, runtime.{})",
                                        runtimeName(sampler.address[0]), runtimeName(sampler.address[1]),
                                        runtimeName(sampler.address[2])));
        arguments.push_back("filterMode=runtime." + runtimeName(sampler.filter));
    }
    const auto number = [&](int c) {
        const float value = sampler.borderColor[c];
        return std::isfinite(value) ? fmt::format("{}", value) : fmt::format("float(\"{}\")", value);
    };
    if (std::ranges::count(sampler.address, AddressMode::Border) > 0)
        arguments.push_back(fmt::format("borderColors=({}, {}, {}, {})", number(0), number(1), number(2), number(3)));
    if (sampler.normalizedCoordinates)
        arguments.emplace_back("normalizedCoords=1");
    if (sampler.srgb)
        arguments.emplace_back("sRGB=1");
    if (sampler.maxAnisotropy > 1)
        arguments.push_back(fmt::format("maxAnisotropy={}", sampler.maxAnisotropy));
    return fmt::format("tex = texture.TextureObject(resource, texture.TextureDescriptor(\n    {}))",
                       join(arguments, ",\n    "));
}

} // namespace

Result<std::string> cupyProgram(const ProgramPlan& plan)
{
    TB_TRY(checkCuPyHas(plan));
    const std::string textureLines = TB_TRY(cupyTexture(plan));
    const Descriptor& d = plan.descriptor;
    const std::vector<std::string> names = plan.argumentNames();
    std::vector<std::string> parameters(names.size());
    std::string fetches;
    for (const ProgramPlan::Check& check : plan.checks) {
        std::vector<std::string> literals = plan.argumentLiterals(check.point);
        for (size_t i = 0; i < names.size(); ++i) {
            parameters[i] = (literals[i].ends_with('f') ? "float " : "int ") + names[i];
            std::erase(literals[i], 'f');
        }
        fetches += fmt::format("    ([{}], [{}]),\n", join(literals, ", "), plan.expectedLiterals(check));
    }

    const Format stored = d.format.asIntegers();
    const ChannelDescription channels = channelDescriptionOf(stored);
    const std::string remark = fmt::format("# CuPy has no {}. {} holds the same bits, and is read normalized.",
                                           d.format.name(), stored.name());
    return fillTemplate(
#include "CuPyTemplate.inc"
        , {{"heading", plan.heading("#")},
           {"shape", numpyShape(d)},
           {"pattern", plan.patternExpression()},
           {"scalar", numpyType(plan.scalar)},
           {"channelRemark", stored != d.format ? remark : ""},
           {"bits", channels.bits},
           {"kind", channels.kind},
           {"allocate", cupyAllocation(d)},
           {"texture", textureLines},
           {"object", plan.readsSurface() ? "cudaSurfaceObject_t surf" : "cudaTextureObject_t tex"},
           {"objectName", plan.readsSurface() ? "surf" : "tex"},
           {"parameters", join(parameters, ", ")},
           {"result", cudaTypeName(plan.result)},
           {"call", plan.call("")},
           {"names", join(names, ", ")},
           {"fetches", fetches},
           {"channels", std::to_string(plan.result.channels())},
           {"resultScalar", numpyType(plan.result.encoding())},
           {"tolerance", fmt::format("{:.3g}", plan.tolerance)}});
}

} // namespace tb
