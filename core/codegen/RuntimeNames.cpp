#include "codegen/RuntimeNames.h"

#include "base/Text.h"

namespace tb {
namespace {

/// "UnsignedBlockCompressed6H".
std::string blockKind(Format format)
{
    const Encoding encoding = format.encoding();
    const bool isSigned =
        encoding == Encoding::Bc4Snorm || encoding == Encoding::Bc5Snorm || encoding == Encoding::Bc6hSigned;
    return fmt::format("{}BlockCompressed{}{}{}", isSigned ? "Signed" : "Unsigned", format.row().name[2],
                       format.channels() == 3 ? "H" : "", format.row().srgb ? "SRGB" : "");
}

size_t channelBits(Format format)
{
    return Format(format.decoded().encoding(), 1).plane(0).bytes * 8;
}

} // namespace

ChannelDescription channelDescriptionOf(Format format)
{
    const Encoding encoding = format.encoding();
    if (encoding == Encoding::Unorm1010102)
        return {"10, 10, 10, 2", "UnsignedNormalized1010102"};
    std::vector<std::string> bits(format.channels(), std::to_string(channelBits(format)));
    bits.resize(4, "0");
    std::string kind = texel::hasNegativeCodes(encoding) ? "Signed" : "Unsigned";
    if (format.isBlockCompressed())
        kind = blockKind(format);
    else if (texel::isNormalized(encoding))
        kind += fmt::format("Normalized{}X{}", channelBits(format), format.channels());
    else if (texel::isFloat(encoding))
        kind = "Float";
    return {join(bits, ", "), kind};
}

std::string runtimeName(AddressMode mode)
{
    return "cudaAddressMode" + capitalized(kAddressModeNames[static_cast<size_t>(mode)]);
}

std::string runtimeName(Filter filter)
{
    return "cudaFilterMode" + capitalized(kFilterNames[static_cast<size_t>(filter)]);
}

Result<std::string> runtimeReadMode(const Descriptor& descriptor, const Sampler& sampler)
{
    // The runtime judges the settings by the array's own format, whatever a view makes of it.
    const Format stored = descriptor.format;
    const Format viewed = viewedResource(descriptor, sampler).format;
    const bool isNarrowInteger = stored.asNormalized() != stored;
    const bool asElements = isNarrowInteger ? sampler.readAsInteger
                                            : !texel::isNormalized(stored.decoded().encoding()) ||
                                                  stored.encoding() == Encoding::Unorm1010102;
    const bool filters =
        (sampler.filter == Filter::Linear || (descriptor.isMipmapped() && sampler.mipFilter == Filter::Linear)) &&
        descriptor.shape() != Shape::Linear;
    if (asElements && filters && texel::isInteger(stored.encoding()))
        return fail(ErrorKind::BadArgument,
                    "The runtime refuses to filter a {} array that is read as integers{}, with "
                    "cudaErrorInvalidFilterSetting. Use point filtering or the driver API.",
                    stored.name(), sampler.view ? ", even through a view" : "");
    if (viewed.asNormalized() != viewed && !isNarrowInteger && (asElements || sampler.readAsInteger))
        return fail(ErrorKind::BadArgument,
                    "The runtime has no read mode for this {} view of a {} array. Use the driver API.", viewed.name(),
                    stored.name());
    return asElements ? "cudaReadModeElementType" : "cudaReadModeNormalizedFloat";
}

std::string runtimeViewFormatName(Format format)
{
    if (format.isBlockCompressed())
        return blockKind(format);
    constexpr std::array kTypes{"UnsignedChar", "UnsignedShort", "UnsignedInt", "SignedChar",
                                "SignedShort",  "SignedInt",     "Half",        "Float"};
    return fmt::format("{}{}", kTypes[static_cast<size_t>(format.encoding())], format.channels());
}

std::string numpyType(Encoding encoding)
{
    constexpr std::array kNames{"uint8", "uint16", "uint32", "int8", "int16", "int32", "float16", "float32"};
    return kNames[static_cast<size_t>(encoding)];
}

std::string numpyShape(const Descriptor& d)
{
    const std::string row = fmt::format("{} * {}", d.width, d.format.channels());
    if (isOneDimensional(d.shape()))
        return fmt::format("({},)", row);
    return d.depth > 0 ? fmt::format("({}, {}, {})", d.depth, d.height, row) : fmt::format("({}, {})", d.height, row);
}

std::string runtimeFlagsText(const Descriptor& d)
{
    std::vector<std::string> flags;
    for (const FlagName& known : flagNames()) {
        if (d.has(known.bit) && !known.runtimeName.empty())
            flags.emplace_back(known.runtimeName);
    }
    return flags.empty() ? "cudaArrayDefault" : join(flags, " | ");
}

} // namespace tb
