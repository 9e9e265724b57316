#include "model/DescriptorText.h"
#include "model/DriverVersions.h"
#include "model/rules/Rules.h"

namespace tb::rules {
namespace {

void checkChannels(Format format, Findings& findings)
{
    if (format.hasLegalChannels())
        return;
    const int given = format.channels();
    const bool hasSiblings = format.isPlain() && format.encoding() != Encoding::Unorm1010102;
    const int nearest = given > 2 ? 4 : std::max(given, 1);
    const Format legal = hasSiblings ? Format(format.encoding(), nearest) : Format(format.row(), format.row().channels);
    const auto repair = [legal](Descriptor& d) { d.format = legal; };

    if (hasSiblings && given == 3) {
        findings.push_back({{"three-channels", "CUDA arrays have 1, 2 or 4 channels, never 3: there is no RGB layout.",
                             fmt::format("Use {} and pad each texel with a fourth channel.", legal.name())},
                            repair});
    } else if (format.row().channels == 0) {
        findings.push_back(
            {{"channel-count", fmt::format("CUDA arrays have 1, 2 or 4 channels; you asked for {}.", given),
              fmt::format("Use {}.", legal.name())},
             repair});
    } else {
        findings.push_back({{"channel-count",
                             fmt::format("CU_AD_FORMAT_{} needs NumChannels = {}; you gave {}.",
                                         format.row().driverName, format.row().channels, given),
                             fmt::format("Use CU_AD_FORMAT_{} with {}.", legal.row().driverName,
                                         counted(static_cast<size_t>(legal.channels()), "channel"))},
                            repair});
    }
}

void checkDriverHasFormat(Format format, const Limits& limits, Findings& findings)
{
    if (!limits.predates(format.row().since))
        return;
    const Format other = standInFormat(format, limits);
    findings.push_back({{"driver-format", needsDriverText(format.name(), format.row().since, limits),
                         fmt::format("Update the driver, or use {}.", other.name())},
                        [other](Descriptor& d) {
                            d.format = other;
                            d.flags &= ~flag::kVideo;
                        }});
}

void checkBlockCompression(const Descriptor& descriptor, Findings& findings)
{
    const std::string name = descriptor.format.name();
    if (isOneDimensional(descriptor.shape())) {
        findings.push_back({{"bc-1d", fmt::format("{} is stored in 4x4 blocks, so it has no 1D shape.", name),
                             "Use a 2D shape with a height of 1."},
                            [](Descriptor& d) { d.height = 1; }});
    }
    if (descriptor.has(flag::kSurface)) {
        findings.push_back(
            {{"bc-surface", fmt::format("A surface cannot read or write {}: the driver answers NOT_SUPPORTED.", name),
              "Drop the surface flag. To write blocks from a kernel, view a u32x2 or u32x4 array as BC."},
             [](Descriptor& d) { d.flags &= ~flag::kSurface; }});
    }
}

void checkYuv(const Descriptor& descriptor, const Limits& limits, Findings& findings)
{
    const std::string name = descriptor.format.name();
    const Shape shape = descriptor.shape();
    if (!descriptor.has(flag::kVideo) && !limits.predates(kVideoFlagSince)) {
        findings.push_back(
            {{"yuv-video-flag",
              fmt::format("The driver creates {} only with CUDA_ARRAY3D_VIDEO_ENCODE_DECODE (0x100).", name),
              "Add the video flag."},
             [](Descriptor& d) { d.flags |= flag::kVideo; }});
    }
    if (shape != Shape::TwoD && shape != Shape::TwoDLayered) {
        findings.push_back(
            {{"yuv-shape", fmt::format("{} arrays are 2D or layered 2D; you asked for a {}.", name, shapeNoun(shape)),
              descriptor.depth > 0 ? "Use a layered 2D array." : "Use a 2D array."},
             [](Descriptor& d) {
                 d.height = std::max<size_t>(d.height, 2);
                 d.flags = (d.flags & ~flag::kShape) | (d.depth > 0 ? flag::kLayered : 0);
             }});
    }
    if (descriptor.width % 2 != 0 || descriptor.height % 2 != 0) {
        const auto even = [](size_t length) { return length == 1 ? 2 : length - length % 2; };
        const size_t width = even(descriptor.width);
        const size_t height = even(descriptor.height);
        findings.push_back({{"yuv-even-size",
                             fmt::format("Every YUV format needs an even width and height; you asked for {}x{}.",
                                         descriptor.width, descriptor.height),
                             fmt::format("Use {}x{}.", width, std::max<size_t>(height, 2))},
                            [=](Descriptor& d) { d.width = width, d.height = height; }});
    }
    if (descriptor.mipLevels > 1) {
        findings.push_back(
            {{"yuv-mips",
              fmt::format("{} arrays have no mip chain; you asked for {} levels.", name, descriptor.mipLevels),
              "Drop the mip levels."},
             [](Descriptor& d) { d.mipLevels = 0; }});
    }
}

} // namespace

void checkFormat(const Descriptor& descriptor, const Limits& limits, Findings& findings)
{
    checkChannels(descriptor.format, findings);
    checkDriverHasFormat(descriptor.format, limits, findings);
    if (descriptor.memory != Memory::Array)
        return;
    if (descriptor.format.isBlockCompressed())
        checkBlockCompression(descriptor, findings);
    if (descriptor.format.isYuv())
        checkYuv(descriptor, limits, findings);
}

} // namespace tb::rules
