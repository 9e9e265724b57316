#include "measure/Verify.h"

#include "base/Checked.h"
#include "document/Texture.h"
#include "measure/Readout.h"
#include "model/DescriptorText.h"

#include <cstring>

namespace tb {
namespace {

/// Counts the elements that differ in a slab, and keeps the place of the first.
void compareSlab(Format format, const Region& region, Bytes found, Bytes expected, Verification& verification)
{
    const PackedLayout layout = packedLayout(format, region.size);
    for (size_t image = 0; image < region.size.depth; ++image) {
        for (const PlaneLayout& plane : std::span(layout.planes).first(layout.planeCount)) {
            for (size_t index = 0; index < plane.rows * plane.columns; ++index) {
                const size_t offset = image * layout.imageBytes + plane.offset + index * plane.element.bytes;
                if (std::memcmp(&found[offset], &expected[offset], plane.element.bytes) == 0)
                    continue;
                if (verification.differingElements++ == 0) {
                    verification.first = {
                        region.level,
                        forKernels({index % plane.columns * plane.element.width,
                                    region.y + index / plane.columns * plane.element.height, region.z + image})};
                }
            }
        }
    }
}

Result<std::string> texelAsText(const Texture& texture, const FirstDifference& where, Device& device)
{
    const TexelReadout readout = TB_TRY(readTexel(texture, where.level, where.place, device));
    return fmt::format("{} [{}]", join(readout.values, ", "), readout.bits);
}

} // namespace

std::string Verification::describe(const Descriptor& descriptor) const
{
    if (!first) {
        return fmt::format("Verified: all {} match the source bit for bit. Read back in {} at {:.1f} GB/s.",
                           formatBytes(bytes), formatSeconds(readBackSeconds),
                           gigabytesPerSecond(bytes, readBackSeconds));
    }
    std::vector<std::string> where{fmt::format("({}, {})", first->place.x, first->place.y),
                                   imageName(descriptor, static_cast<size_t>(first->place.z)),
                                   descriptor.isMipmapped() ? fmt::format("mip {}", first->level) : ""};
    std::erase(where, "");
    return fmt::format("{} differ{} from the source. The first is at {}: the array has {}, and the source {}.",
                       counted(differingElements, descriptor.format.isPlain() ? "texel" : "block"),
                       differingElements == 1 ? "s" : "", join(where, ", "), first->found, first->expected);
}

Result<Verification> verifyAgainstSource(const Texture& texture, Device& device, const Texture& expected,
                                         Device& reference, Progress& progress)
{
    const Descriptor& descriptor = texture.descriptor();
    Descriptor sourceDescriptor = expected.descriptor();
    sourceDescriptor.flags = (sourceDescriptor.flags & flag::kShape) | (descriptor.flags & ~flag::kShape);
    if (sourceDescriptor != descriptor) {
        return fail(ErrorKind::BadArgument, "The array ({}) and its source ({}) no longer have the same descriptor.",
                    summary(descriptor), summary(sourceDescriptor));
    }

    progress.beginStage("Reading back");
    Verification verification;
    for (size_t level = 0; level < descriptor.levelCount(); ++level) {
        const std::vector<Slab> slabs = splitIntoSlabs(descriptor.format, wholeLevel(descriptor, level), 128 * kMiB);
        const HostBuffer found = TB_TRY(HostBuffer::allocate(slabs.front().bytes));
        const HostBuffer wanted = TB_TRY(HostBuffer::allocate(slabs.front().bytes));
        // The first touch of a page is the system's cost, and should not be timed as the copy's.
        std::memset(found.data(), 1, found.size());
        for (const Slab& slab : slabs) {
            verification.readBackSeconds +=
                TB_TRY(device.readBack({texture.array.get(), slab.region}, found.bytes().first(slab.bytes))).seconds;
            TB_TRY(reference.readBack({expected.array.get(), slab.region}, wanted.bytes().first(slab.bytes),
                                      {.logged = false}));
            if (std::memcmp(found.data(), wanted.data(), slab.bytes) != 0)
                compareSlab(descriptor.format, slab.region, found.bytes(), wanted.bytes(), verification);
            verification.bytes += slab.bytes;
            TB_TRY(
                progress.advance(static_cast<double>(verification.bytes), static_cast<double>(arrayBytes(descriptor))));
        }
    }
    if (auto& first = verification.first) {
        first->found = TB_TRY(texelAsText(texture, *first, device));
        first->expected = TB_TRY(texelAsText(expected, *first, reference));
    }
    return verification;
}

} // namespace tb
