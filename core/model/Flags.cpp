#include "model/Flags.h"

#include "base/Text.h"

#include <array>
#include <limits>

namespace tb {
namespace {

constexpr std::array<FlagName, 9> kFlagNames{{
    {flag::kLayered, "layered", "CUDA_ARRAY3D_LAYERED", "cudaArrayLayered"},
    {flag::kSurface, "surface", "CUDA_ARRAY3D_SURFACE_LDST", "cudaArraySurfaceLoadStore"},
    {flag::kCubemap, "cubemap", "CUDA_ARRAY3D_CUBEMAP", "cudaArrayCubemap"},
    {flag::kGather, "gather", "CUDA_ARRAY3D_TEXTURE_GATHER", "cudaArrayTextureGather"},
    {flag::kDepthTexture, "depth-texture", "CUDA_ARRAY3D_DEPTH_TEXTURE", ""},
    {flag::kColorAttachment, "color-attachment", "CUDA_ARRAY3D_COLOR_ATTACHMENT", "cudaArrayColorAttachment"},
    {flag::kSparse, "sparse", "CUDA_ARRAY3D_SPARSE", "cudaArraySparse"},
    {flag::kDeferredMapping, "deferred-mapping", "CUDA_ARRAY3D_DEFERRED_MAPPING", "cudaArrayDeferredMapping"},
    {flag::kVideo, "video", "CUDA_ARRAY3D_VIDEO_ENCODE_DECODE", ""},
}};

std::optional<Flags> parseOneFlag(const std::string& word)
{
    if (const auto number = parseUnsigned(word))
        return *number <= std::numeric_limits<Flags>::max() ? std::optional(static_cast<Flags>(*number)) : std::nullopt;
    const std::string name = toLower(word);
    if (name == "none" || name == "cudaarraydefault")
        return 0;
    if (name == "cuda_array3d_2darray")
        return flag::kLayered;
    if (name == "deferred")
        return flag::kDeferredMapping;
    for (const FlagName& known : kFlagNames) {
        const std::string driverName = toLower(known.driverName);
        if (name == known.name || name == driverName || "cuda_array3d_" + name == driverName ||
            (!name.empty() && name == toLower(known.runtimeName)))
            return known.bit;
    }
    return std::nullopt;
}

std::vector<std::string> namesOfFlags(Flags flags, std::string_view FlagName::* field)
{
    std::vector<std::string> names;
    for (const FlagName& known : kFlagNames) {
        if ((flags & known.bit) != 0)
            names.emplace_back(known.*field);
        flags &= ~known.bit;
    }
    if (flags != 0)
        names.push_back(fmt::format("{:#x}", flags));
    return names;
}

} // namespace

std::span<const FlagName> flagNames()
{
    return kFlagNames;
}

Result<Flags> parseFlags(std::string_view text)
{
    Flags flags = 0;
    for (const std::string& word : split(text, ",|")) {
        const auto bits = parseOneFlag(word);
        if (!bits) {
            return fail(ErrorKind::BadArgument, "\"{}\" is not an array flag. Give a number, or names out of {}.", word,
                        join(namesOfFlags(0x1ff, &FlagName::name), ", "));
        }
        flags |= *bits;
    }
    return flags;
}

std::string flagsText(Flags flags)
{
    return flags == 0 ? "none" : join(namesOfFlags(flags, &FlagName::name), ",");
}

std::string driverFlagsText(Flags flags, std::string_view separator)
{
    return flags == 0 ? "0" : join(namesOfFlags(flags, &FlagName::driverName), separator);
}

} // namespace tb
