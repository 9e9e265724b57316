#include "io/mobile/MobileFormats.h"

#include "io/mobile/Etc.h"

#include <algorithm>
#include <array>

namespace tb::mobile {
namespace {

struct EtcFormat {
    std::uint32_t vulkan, openGl;
    EtcKind kind;
    bool srgb = false;
};

/// Vulkan holds ETC1 as ETC2, which includes it.
constexpr std::array<EtcFormat, 12> kEtcFormats{{{0, kGlEtc1, EtcKind::Etc1},
                                                 {0, 0x88ee, EtcKind::Etc1, true},
                                                 {147, 0x9274, EtcKind::Rgb},
                                                 {148, 0x9275, EtcKind::Rgb, true},
                                                 {149, 0x9276, EtcKind::PunchThrough},
                                                 {150, 0x9277, EtcKind::PunchThrough, true},
                                                 {151, 0x9278, EtcKind::Rgba},
                                                 {152, 0x9279, EtcKind::Rgba, true},
                                                 {153, 0x9270, EtcKind::R11},
                                                 {154, 0x9271, EtcKind::SignedR11},
                                                 {155, 0x9272, EtcKind::Rg11},
                                                 {156, 0x9273, EtcKind::SignedRg11}}};

std::optional<BlockCodec> etcCodecOf(std::uint32_t EtcFormat::* api, std::uint32_t number)
{
    const auto found = std::ranges::find(kEtcFormats, number, api);
    if (number == 0 || found == kEtcFormats.end())
        return std::nullopt;
    return etcCodec(found->kind, found->srgb);
}

/// For a run of formats from `first`, with one for each footprint at every `step`.
std::optional<AstcFootprint> footprintInRun(std::uint32_t number, std::uint32_t first, std::uint32_t step = 1)
{
    if (number < first || (number - first) % step != 0 || (number - first) / step >= kAstcFootprints.size())
        return std::nullopt;
    return kAstcFootprints[(number - first) / step];
}

} // namespace

Result<std::optional<BlockCodec>> codecOfVulkan(std::uint32_t format)
{
    if (const auto footprint = footprintInRun(format, 157, 2))
        return astcCodec(*footprint, AstcProfile::Linear);
    if (const auto footprint = footprintInRun(format, 158, 2))
        return astcCodec(*footprint, AstcProfile::Srgb);
    if (const auto footprint = footprintInRun(format, kVulkanAstcHdr4x4))
        return astcCodec(*footprint, AstcProfile::Hdr);
    if (format / 1000 == 1000288)
        return refuseAstc3d();
    return etcCodecOf(&EtcFormat::vulkan, format);
}

Result<std::optional<BlockCodec>> codecOfOpenGl(std::uint32_t internalFormat)
{
    if (const auto footprint = linearAstcOfOpenGl(internalFormat))
        return astcCodec(*footprint, AstcProfile::Linear);
    if (const auto footprint = footprintInRun(internalFormat, 0x93d0))
        return astcCodec(*footprint, AstcProfile::Srgb);
    if ((internalFormat >= 0x93c0 && internalFormat <= 0x93c9) ||
        (internalFormat >= 0x93e0 && internalFormat <= 0x93e9))
        return refuseAstc3d();
    return etcCodecOf(&EtcFormat::openGl, internalFormat);
}

std::optional<AstcFootprint> linearAstcOfOpenGl(std::uint32_t internalFormat)
{
    return footprintInRun(internalFormat, 0x93b0);
}

} // namespace tb::mobile
