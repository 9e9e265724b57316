#include "measure/Verify.h"

#include "base/Checked.h"
#include "document/Texture.h"
#include "measure/Readout.h"
#include "model/DescriptorText.h"

#include <algorithm>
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

/// Names each entry once, with its count.
std::vector<std::string> withCounts(const std::vector<std::string>& entries)
{
    std::vector<std::string> named;
    for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
        if (std::find(entries.begin(), entry, *entry) != entry)
            continue;
        const auto count = std::ranges::count(entries, *entry);
        named.push_back(count > 1 ? fmt::format("{} ({} times)", *entry, count) : *entry);
    }
    return named;
}

/// What was replayed and what was not, as sentences that each start with a space.
std::string basisText(const Verification& verification)
{
    std::string text;
    if (!verification.replayed.empty())
        text += fmt::format(" Replayed on the CPU device: {}.", joinAsSentence(withCounts(verification.replayed), 6));
    if (verification.startsFromSave)
        text += " What came before that save is taken as given.";
    if (!verification.given.empty())
        text += fmt::format(" Taken as given, and only checked for later changes: {}.",
                            join(withCounts(verification.given), "; "));
    return text;
}

} // namespace

bool holdSameTexels(const Descriptor& first, const Descriptor& second)
{
    return first.format == second.format && first.shape() == second.shape() &&
           first.levelExtent(0) == second.levelExtent(0) && first.levelCount() == second.levelCount();
}

std::string Verification::describe(const Descriptor& descriptor) const
{
    if (!altered.empty())
        return altered;
    if (!first) {
        const std::string verdict = given.empty()
                                        ? fmt::format("Verified: all {} match bit for bit.", formatBytes(bytes))
                                        : fmt::format("Verified in part: no difference in {}.", formatBytes(bytes));
        return fmt::format("{}{} Read back in {} at {:.1f} GB/s.", verdict, basisText(*this),
                           formatSeconds(readBackSeconds), gigabytesPerSecond(bytes, readBackSeconds));
    }
    const std::string where = withImageAndLevel(fmt::format("({}, {})", first->place.x, first->place.y), descriptor,
                                                static_cast<size_t>(first->place.z), first->level);
    return fmt::format("{} differ{} from the replay. The first is at {}: the array has {}, and the replay {}.{}",
                       counted(differingElements, descriptor.format.isPlain() ? "texel" : "block"),
                       differingElements == 1 ? "s" : "", where, first->found, first->expected, basisText(*this));
}

Result<Verification> compareWithReplay(const Texture& texture, Device& device, const Texture& expected,
                                       Device& reference, Progress& progress)
{
    const Descriptor& descriptor = texture.descriptor();
    if (!holdSameTexels(descriptor, expected.descriptor())) {
        return fail(ErrorKind::BadArgument, "The array ({}) and its replay ({}) do not have the same descriptor.",
                    summary(descriptor), summary(expected.descriptor()));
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
