#include "edits/NanFilling.h"

#include "base/Parallel.h"
#include "edits/ChangedTexels.h"
#include "edits/MipFollowing.h"
#include "measure/Readout.h"
#include "measure/Statistics.h"
#include "model/DescriptorText.h"
#include "model/RegionBounds.h"
#include "pixels/ArrayPart.h"
#include "pixels/HoleFilling.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// Whole images of halves or floats, on the host.
struct HostFloats {
    Region images;
    Format format;
    HostBuffer bytes;

    size_t count() const { return texelsIn(images); }
    size_t indexOf(size_t x, size_t y, size_t z) const
    {
        return ((z - images.z) * images.size.height + y) * images.size.width + x;
    }

    float get(size_t index, int channel) const
    {
        const size_t at = index * format.channels() + channel;
        return format.encoding() == Encoding::F16
                   ? texel::halfToFloat(reinterpret_cast<const std::uint16_t*>(bytes.data())[at])
                   : reinterpret_cast<const float*>(bytes.data())[at];
    }

    void set(size_t index, int channel, float value) const
    {
        const size_t at = index * format.channels() + channel;
        if (format.encoding() == Encoding::F16)
            reinterpret_cast<std::uint16_t*>(bytes.data())[at] = static_cast<std::uint16_t>(texel::floatToHalf(value));
        else
            reinterpret_cast<float*>(bytes.data())[at] = value;
    }

    /// Of the first three channels, unless all are 0.
    void scaleToUnitLength(size_t index) const
    {
        const float length = std::hypot(get(index, 0), get(index, 1), get(index, 2));
        for (int channel = 0; channel < 3 && length > 0; ++channel)
            set(index, channel, get(index, channel) / length);
    }
};

class NanFiller {
public:
    NanFiller(Change& change, const EditTarget& target, bool infinitiesToo)
        : m_change(change), m_target(target), m_infinitiesToo(infinitiesToo), m_work(change.device(), change.progress())
    {
    }

    /// Level after level, so that a coarse one, which may be nothing but NaN, has followed the finer ones first.
    Result<void> fillGroup(size_t group)
    {
        const Descriptor& descriptor = m_change.descriptor();
        ChangedTexels changed(imagesOfGroup(descriptor, 0, group));
        const bool remakesWhole = m_target.mipsFollow && m_change.texture().tags.mips;
        for (size_t level = 0; level < descriptor.levelCount(); ++level) {
            const Region images = imagesOfGroup(descriptor, level, group);
            if (level == 1 && remakesWhole && !changed.empty())
                return followBelow(m_change, imagesOfGroup(descriptor, 0, group), m_work);
            if (level > 0)
                changed = TB_TRY(m_target.mipsFollow && !remakesWhole ? changed.followInNextLevel(m_change, m_work)
                                                                      : ChangedTexels(images));
            for (const Region& region : m_target.regions) {
                if (overlap(region, images))
                    TB_TRY(fillPart(images, partWithin(images, region), changed));
            }
        }
        return {};
    }

    Note note() const
    {
        const char* kinds = m_infinitiesToo ? "NaN or infinite" : "NaN";
        return Note(Tally{m_replaced, fmt::format("Replaced 1 {} value from the neighbors.", kinds),
                          fmt::format("Replaced {{}} {} values from the neighbors.", kinds),
                          fmt::format("No value is {}, so nothing was changed.", kinds)});
    }

private:
    /// The channels in which something is to be replaced.
    std::vector<int> channelsToFill(const texel::RawStatistics& found) const
    {
        std::vector<int> channels;
        for (int c = 0; c < m_change.array().format().decoded().channels(); ++c) {
            if ((m_target.channels >> c & 1U) != 0 &&
                found.sums[c].nans + (m_infinitiesToo ? found.sums[c].infinities : 0) > 0)
                channels.push_back(c);
        }
        return channels;
    }

    Result<void> fillPart(const Region& images, const Region& part, ChangedTexels& changed)
    {
        const std::vector<int> channels =
            channelsToFill(TB_TRY(gatherStatistics(m_change.texture(), part, {}, m_work)));
        if (channels.empty())
            return {};
        const Region needed = TB_TRY(imagesAroundHoles(images));
        const HostFloats texels = TB_TRY(read(needed));
        const Region within = partWithin(texels.images, part);
        const std::vector<float> weights = weightsOfColor(texels);
        const std::vector<size_t> normals = wholeNormalsToFill(texels, within);
        const int colorChannels = m_change.texture().tags.colorChannels(texels.format);
        std::optional<Region> written;
        for (const int channel : channels) {
            const std::span own(weights.data(), channel < colorChannels ? weights.size() : 0);
            TB_TRY(fillChannel(texels, channel, own, within, [&](const Region& run) {
                m_replaced += run.size.width;
                written = boundsOf(written.value_or(run), run);
                changed.add(run);
            }));
        }
        for (const size_t index : normals)
            texels.scaleToUnitLength(index);
        return write(texels, *written);
    }

    bool isWanted(float value) const { return m_infinitiesToo ? !std::isfinite(value) : std::isnan(value); }

    /// The alpha of straight color, so that what is not visible lends none. Otherwise empty.
    std::vector<float> weightsOfColor(const HostFloats& texels) const
    {
        const Tags& tags = m_change.texture().tags;
        const int alpha = tags.colorChannels(texels.format);
        const bool weighs = !m_change.keepsValues() && tags.isColor() && tags.alpha == Alpha::Straight &&
                            alpha < texels.format.channels();
        std::vector<float> weights(weighs ? texels.count() : 0);
        for (size_t index = 0; index < weights.size(); ++index) {
            const float value = texels.get(index, alpha);
            weights[index] = std::isnan(value) ? 1 : std::clamp(value, 0.F, 1.F);
        }
        return weights;
    }

    /// A normal that keeps any of its components cannot be scaled, since finite values keep their bits.
    std::vector<size_t> wholeNormalsToFill(const HostFloats& texels, const Region& part) const
    {
        std::vector<size_t> normals;
        if (m_change.keepsValues() || m_change.texture().tags.content != Content::Normal ||
            texels.format.channels() < 3 || (m_target.channels & 7U) != 7U)
            return normals;
        for (size_t z = part.z; z < part.z + part.size.depth; ++z) {
            for (size_t y = part.y; y < part.y + part.size.height; ++y) {
                const size_t first = texels.indexOf(part.x, y, z);
                for (size_t at = first; at < first + part.size.width; ++at) {
                    if (isWanted(texels.get(at, 0)) && isWanted(texels.get(at, 1)) && isWanted(texels.get(at, 2)))
                        normals.push_back(at);
                }
            }
        }
        return normals;
    }

    /// Of a volume, only the slices with holes and one more on each side have to come to the host.
    Result<Region> imagesAroundHoles(const Region& images)
    {
        if (m_change.descriptor().shape() != Shape::ThreeD)
            return images;
        const auto hasHole = [](const texel::RawStatistics& found) {
            return std::ranges::any_of(found.sums, [](const auto& sums) { return sums.nans + sums.infinities > 0; });
        };
        const size_t first = TB_TRY(findFirst(m_change.texture(), images, hasHole, m_work))->z;
        const size_t last = TB_TRY(findFirst(m_change.texture(), images, hasHole, m_work, SearchOrder::Backward))->z;
        const size_t start = first > 0 ? first - 1 : 0;
        return wholeImages(m_change.descriptor(), images.level, start, std::min(last + 2, images.size.depth) - start);
    }

    Result<HostFloats> read(const Region& images)
    {
        const Format format = m_change.array().format().decoded();
        HostBuffer bytes = TB_TRY(HostBuffer::allocate(packedBytes(format, images.size)));
        const PixelWork::OwnedRegion plain = TB_TRY(m_work.plain({&m_change.array(), images}, m_change.texture().tags));
        TB_TRY(m_change.device().readBack(plain.part, bytes.bytes(), {.logged = false}));
        return HostFloats{images, format, std::move(bytes)};
    }

    /// Calls `replaced` for each run of a row that it has written.
    Result<void> fillChannel(const HostFloats& texels, int channel, std::span<const float> weights, const Region& part,
                             const std::function<void(const Region&)>& replaced) const
    {
        const HostBuffer memory = TB_TRY(HostBuffer::allocate(texels.count() * sizeof(float)));
        const std::span values(reinterpret_cast<float*>(memory.data()), texels.count());
        parallelFor(values.size(), 1 << 16, [&](size_t first, size_t end) {
            for (size_t index = first; index < end; ++index)
                values[index] = texels.get(index, channel);
        });
        if (std::ranges::none_of(values, [](float value) { return std::isfinite(value); }))
            return nothingToFillFrom(texels.images, channel);
        const bool isLabels = m_change.texture().tags.content == Content::Labels;
        TB_TRY(fillHoles({values, texels.images.size, isCube(m_change.descriptor().shape()), weights},
                         isLabels ? HoleFill::Commonest : HoleFill::Mean, m_change.progress()));

        const size_t right = part.x + part.size.width;
        for (size_t z = part.z; z < part.z + part.size.depth; ++z) {
            for (size_t y = part.y; y < part.y + part.size.height; ++y) {
                const size_t row = texels.indexOf(0, y, z);
                for (size_t x = part.x; x < right; ++x) {
                    const size_t left = x;
                    for (; x < right && isWanted(texels.get(row + x, channel)); ++x)
                        texels.set(row + x, channel, values[row + x]);
                    if (x > left)
                        replaced({part.level, left, y, z, {x - left, 1, 1}});
                }
            }
        }
        return {};
    }

    Failure nothingToFillFrom(const Region& images, int channel) const
    {
        const Descriptor& descriptor = m_change.descriptor();
        const std::string letters = channelLetters(descriptor.format, m_change.texture().tags);
        std::vector<std::string> names;
        if (letters.size() > 1)
            names.push_back(fmt::format("channel {}", letters[channel]));
        if (descriptor.levelCount() > 1)
            names.push_back(fmt::format("mip level {}", images.level));
        names.push_back(isLayered(descriptor.shape())
                            ? fmt::format("{} {}", layerNoun(descriptor.shape()), images.z / images.size.depth)
                            : "the array");
        return fail(ErrorKind::BadArgument,
                    "{} has no finite value to fill from. Replace its NaNs with a value instead.",
                    capitalized(join(names, " of ")));
    }

    Result<void> write(const HostFloats& texels, const Region& region)
    {
        const HostBuffer packed = TB_TRY(HostBuffer::allocate(packedBytes(texels.format, region.size)));
        const Region within{0, region.x, region.y, region.z - texels.images.z, region.size};
        copyBox(texels.format, region.size,
                packedStorage(texels.format, texels.images.size, texels.bytes.data(), within),
                packedStorage(texels.format, region.size, packed.data()));
        TB_TRY(m_change.willWrite({region}));
        return m_work.modify({&m_change.array(), region}, m_change.texture().tags,
                             [&](const ArrayRegion& plain) -> Result<void> {
                                 TB_TRY(m_change.device().upload(plain, packed.bytes(), {.logged = false}));
                                 return {};
                             });
    }

    Change& m_change;
    const EditTarget& m_target;
    bool m_infinitiesToo;
    PixelWork m_work;
    size_t m_replaced = 0;
};

} // namespace

Result<void> fillNanFromNeighbours(Change& change, const EditPart& part, bool infinitiesToo)
{
    const Descriptor& descriptor = change.descriptor();
    EditTarget target = TB_TRY(findTarget(descriptor, part));
    target.mipsFollow = target.mipsFollow || part.level == kEveryLevel;
    NanFiller filler(change, target, infinitiesToo);
    for (size_t group = 0; group < groupCount(descriptor); ++group)
        TB_TRY(filler.fillGroup(group));
    change.notes().push_back(filler.note());
    return {};
}

} // namespace tb
