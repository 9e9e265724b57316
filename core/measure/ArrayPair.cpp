#include "measure/ArrayPair.h"

#include "base/Checked.h"

#include <algorithm>

namespace tb {

ArrayPair::ArrayPair(const Texture& first, const Texture& second, PixelWork& work, ComparisonBasis basis,
                     bool bySamples)
    : m_textures{&first, &second}, m_work(&work), m_bySamples(bySamples),
      m_rules(bySamples ? std::array{Format(Encoding::Unorm16, 4), Format(Encoding::Unorm16, 4)}
                        : std::array{first.array->format(), second.array->format()},
              {first.tags, second.tags}, basis)
{
}

size_t ArrayPair::levels() const
{
    return std::min(texture(0).descriptor().levelCount(), texture(1).descriptor().levelCount());
}

int ArrayPair::countedChannels() const
{
    const auto isPaddedTensor = [](const Texture* each) { return each->tensor && each->tags.source.channels == 3; };
    return std::ranges::all_of(m_textures, isPaddedTensor) ? 3 : m_rules.countedChannels();
}

double ArrayPair::peakOf(const texel::ErrorSums& finest) const
{
    const Encoding a = plainFormat(0).encoding();
    const Encoding b = plainFormat(1).encoding();
    // Nothing fills the range of 32-bit integers, and against that peak all arrays would look alike.
    if (const double code = std::max(texel::fullScaleCode(a, 0), texel::fullScaleCode(b, 0));
        byCodes() && code <= UINT16_MAX)
        return code;
    if (!byCodes() && !common() && !(texel::isFloat(a) && texel::isFloat(b)))
        return 1;
    const auto magnitudeOf = [&](size_t side) {
        const auto [lowest, highest] = extremesOf(finest, colorChannels(side), side == 1);
        return std::max({highest, -lowest, 1.0});
    };
    return std::min(magnitudeOf(0), magnitudeOf(1));
}

std::vector<Region> ArrayPair::parts(const std::optional<Region>& region, std::span<const size_t> absentImages) const
{
    std::vector<Region> all;
    for (size_t level = 0; level < (region ? 1 : levels()); ++level) {
        Region part = region.value_or(wholeLevel(texture(0).descriptor(), level));
        const size_t end = part.z + part.size.depth;
        const auto addUpTo = [&](size_t image) {
            if (image > part.z) {
                part.size.depth = image - part.z;
                all.push_back(part);
            }
            part.z = std::max(part.z, image + 1);
        };
        for (const size_t image : absentImages)
            addUpTo(std::min(image, end));
        addUpTo(end);
    }
    return all;
}

size_t ArrayPair::texelsAtOnce() const
{
    return m_work->roomFor(m_work->device().info().computesOnHost() ? 16 * kMiB : 128 * kMiB) / sizeof(texel::Float4);
}

Result<void> ArrayPair::forEachSlab(std::span<const Region> parts,
                                    const std::function<Result<void>(const Region&)>& use) const
{
    const Format byteEach(Encoding::U8, 1);
    const size_t most = texelsAtOnce();
    double all = 0;
    for (const Region& part : parts)
        all += static_cast<double>(packedBytes(byteEach, part.size));
    double done = 0;
    for (const Region& part : parts) {
        for (const Slab& slab : splitIntoSlabs(byteEach, part, most)) {
            TB_TRY(m_work->progress().advance(done, all));
            TB_TRY(use(slab.region));
            done += static_cast<double>(slab.bytes);
        }
    }
    return {};
}

Result<PixelWork::OwnedRegion> ArrayPair::texels(size_t side, const Region& slab) const
{
    const Texture& own = texture(side);
    if (m_bySamples)
        return m_work->yuvSamples({own.array.get(), slab});
    const texel::Orientation flips = m_rules.flips(side);
    const ArrayRegion source{own.array.get(), unflipped(own.descriptor(), slab, flips)};
    if (!m_rules.takesFloats(side) && plainFormat(side).channels() == channels() && flips == texel::Orientation{})
        return m_work->plain(source, own.tags);
    const ArrayPtr converted = TB_TRY(m_work->temporary(m_rules.comparedFormat(side), slab.size));
    TB_TRY(m_work->transform(source, wholeLevel(*converted), {own.tags, {}, m_rules.comparedTags(side)}, flips));
    return PixelWork::OwnedRegion{wholeLevel(*converted), converted};
}

Result<texel::Double4> ArrayPair::values(size_t side, const Region& one) const
{
    const PixelWork::OwnedRegion held = TB_TRY(texels(side, one));
    texel::Bits bits{};
    const Format format = held.part.array->format();
    TB_TRY(m_work->device().readBack(
        held.part, std::as_writable_bytes(std::span(&bits, 1)).first(format.plane(0).bytes), {.logged = false}));
    return texel::comparedValues(format.encoding(), bits, byCodes());
}

Result<texel::ErrorSums> ArrayPair::errors(const Region& slab, size_t reference, bool isRelative) const
{
    const PixelWork::OwnedRegion judged = TB_TRY(texels(1 - reference, slab));
    const PixelWork::OwnedRegion expected = TB_TRY(texels(reference, slab));
    texel::ErrorSums sums = TB_TRY(m_work->device().gatherErrors(judged.part, expected.part, {byCodes(), isRelative}));
    std::fill(sums.channels + countedChannels(), sums.channels + channels(), texel::ChannelErrors{});
    return sums;
}

Result<void> ArrayPair::subtract(texel::Difference kernel, const Region& slab, const ArrayRegion& target) const
{
    const PixelWork::OwnedRegion first = TB_TRY(texels(0, slab));
    const PixelWork::OwnedRegion second = TB_TRY(texels(1, slab));
    kernel.byCodes = byCodes();
    kernel.channels &= (1U << countedChannels()) - 1;
    TB_TRY(m_work->device().run(kernel, first.part, target, m_work->progress(), second.part));
    return {};
}

std::pair<double, double> extremesOf(const texel::ErrorSums& sums, int channels, bool ofReference)
{
    const texel::ChannelErrors all = sums.over((1U << channels) - 1);
    return {all.lowest(ofReference), all.highest(ofReference)};
}

} // namespace tb
