#include "codegen/ProgramPlan.h"
#include "codegen/Statements.h"
#include "model/Layout.h"
#include "sampler/FetchText.h"

#include <algorithm>
#include <cmath>

namespace tb {

std::string cppProgram(const ProgramPlan& plan, const CppParts& parts)
{
    const std::vector<std::string> names = plan.argumentNames();
    const std::vector<std::string> literals = plan.argumentLiterals(plan.checks.front().point);
    std::string fields;
    for (size_t i = 0; i < names.size(); ++i) {
        const bool continues = i > 0 && literals[i].ends_with('f') == literals[i - 1].ends_with('f');
        fields += continues ? ", " + names[i]
                            : fmt::format("{}    {} {}", i > 0 ? ";\n" : "",
                                          literals[i].ends_with('f') ? "float" : "int", names[i]);
    }
    std::string fetches;
    for (const ProgramPlan::Check& check : plan.checks)
        fetches += fmt::format("    {{{}, {{{}}}}},\n", join(plan.argumentLiterals(check.point), ", "),
                               plan.expectedLiterals(check));

    const bool isHalf = plan.scalar == Encoding::F16;
    return fillTemplate(
#include "CppTemplate.inc"
        , {{"heading", plan.heading("//")},
           {"build", parts.build},
           {"include", parts.include + (isHalf ? "\n#include <cuda_fp16.h>" : "")},
           {"check", parts.check},
           {"scalar", isHalf ? "__half" : cudaTypeName({plan.scalar, 1})},
           {"result", cudaTypeName(plan.result)},
           {"resultScalar", cudaTypeName({plan.result.encoding(), 1})},
           {"part", plan.descriptor.format.isYuv() ? "plane" : "level"},
           {"pattern", plan.patternExpression()},
           {"fields", fields + ";"},
           {"channels", std::to_string(plan.result.channels())},
           {"fetches", fetches},
           {"object", plan.readsSurface() ? "cudaSurfaceObject_t surf" : "cudaTextureObject_t tex"},
           {"call", plan.call("f.")},
           {"allocate", parts.allocate},
           {"texture", parts.texture},
           {"readResult", parts.readResult},
           {"tolerance", fmt::format("{:.3g}", plan.tolerance)},
           {"cleanUp", parts.cleanUp}});
}

std::string cppLevelLayout(const ProgramPlan& plan)
{
    const Descriptor& d = plan.descriptor;
    const auto length = [&](size_t full) {
        return d.isMipmapped() && full > 1 ? fmt::format("std::max({} >> level, 1)", full)
                                           : std::to_string(std::max<size_t>(full, 1));
    };
    const std::string images = d.shape() == Shape::ThreeD
                                   ? length(d.depth) + ";"
                                   : fmt::format("{};{}", std::max<size_t>(d.depth, 1),
                                                 isCube(d.shape()) ? " // Faces, in the order +X -X +Y -Y +Z -Z." : "");
    const size_t element = d.format.plane(0).bytes;
    const std::string rows =
        d.format.isBlockCompressed()
            ? fmt::format("(height + 3) / 4, rowBytes = (width + 3) / 4 * {}; // Of 4x4 blocks.", element)
            : fmt::format("height, rowBytes = width * {};", element);
    return fmt::format("        const size_t width = {}, height = {};\n"
                       "        const size_t images = {}\n"
                       "        const size_t rows = {}\n"
                       "        std::vector<Scalar> texels = makeTexels(rowBytes * rows * images, {});\n",
                       length(d.width), length(d.height), images, rows, d.isMipmapped() ? "level" : "0");
}

std::string cppMipSettings(const ProgramPlan& plan, std::string_view mipFilter)
{
    const Sampler& sampler = plan.sampling.sampler;
    Statements s;
    s.addIf(sampler.maxAnisotropy > 1, "texture.maxAnisotropy = {};", sampler.maxAnisotropy);
    if (!plan.descriptor.isMipmapped())
        return s.text;
    s.add("texture.mipmapFilterMode = {};", mipFilter);
    s.addIf(sampler.mipBias != 0, "texture.mipmapLevelBias = {};", floatLiteral(sampler.mipBias));
    s.addIf(sampler.minLod != 0, "texture.minMipmapLevelClamp = {};", floatLiteral(sampler.minLod));
    s.add("texture.maxMipmapLevelClamp = {}; // Left at 0, it hides every other level.", floatLiteral(sampler.maxLod));
    return s.text;
}

std::string cppViewRanges(const Descriptor& descriptor, const ResourceView& view)
{
    Statements s;
    s.add("view.width = {};{}", descriptor.width * view.format.blockSide(),
          view.format.isPlain() ? "" : " // In texels: four for each block.");
    s.add("view.height = {};", descriptor.height * view.format.blockSide());
    s.add("view.depth = {};", descriptor.depth);
    s.addIf(descriptor.isMipmapped(), "view.firstMipmapLevel = {};", view.firstLevel);
    s.addIf(descriptor.isMipmapped(), "view.lastMipmapLevel = {};", view.lastLevel);
    const auto [first, last] = driverLayers(descriptor, view);
    s.addIf(isLayered(descriptor.shape()), "view.firstLayer = {};{}", first,
            isCube(descriptor.shape()) ? " // In faces, but the distance to the last is in cubes." : "");
    s.addIf(isLayered(descriptor.shape()), "view.lastLayer = {};", last);
    return s.text;
}

std::string cppBorderColor(const Sampler& sampler)
{
    const texel::Float4& color = sampler.borderColor;
    if (std::ranges::count(sampler.address, AddressMode::Border) == 0)
        return {};
    const auto words = texel::bitCast<texel::Bits>(color);
    const bool areBits = std::ranges::any_of(
        color.v, [](float value) { return std::isnan(value) || std::fpclassify(value) == FP_SUBNORMAL; });
    const std::string values =
        areBits
            ? fmt::format("unsigned border[4] = {{{:#x}, {:#x}, {:#x}, {:#x}}}", words[0], words[1], words[2], words[3])
            : fmt::format("float border[4] = {{{}, {}, {}, {}}}", floatLiteral(color[0]), floatLiteral(color[1]),
                          floatLiteral(color[2]), floatLiteral(color[3]));
    return fmt::format("    const {};\n    std::memcpy(texture.borderColor, border, sizeof border);\n", values);
}

} // namespace tb
