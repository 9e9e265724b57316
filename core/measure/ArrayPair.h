#pragma once

#include "document/Texture.h"
#include "measure/PairRules.h"
#include "pixels/PixelWork.h"
#include "texel/ErrorSums.h"

namespace tb {

/// Two arrays with the same extents, and how their values are brought together. Regions are in the first one's texels.
/// It borrows its arguments.
class ArrayPair {
public:
    /// `bySamples` is for two YUV arrays, and compares Y, U and V instead of the colors.
    ArrayPair(const Texture& first, const Texture& second, PixelWork& work, ComparisonBasis basis,
              bool bySamples = false);

    const Texture& texture(size_t side) const { return *m_textures[side]; }
    PixelWork& work() const { return *m_work; }
    /// Those that both have.
    size_t levels() const;
    int channels() const { return m_rules.channels(); }
    /// The leading ones that errors() and subtract() cover: all but a fourth that only pads.
    int countedChannels() const;
    int colorChannels(size_t side) const { return texture(side).tags.colorChannels({Encoding::F32, channels()}); }
    Format plainFormat(size_t side) const { return m_rules.plainFormat(side); }
    bool byCodes() const { return m_rules.byCodes(); }
    const std::optional<std::array<Tags, 2>>& common() const { return m_rules.common(); }

    /// The peak of the PSNR, from the errors of the first array against the second.
    double peakOf(const texel::ErrorSums& finest) const;

    /// What is compared: the region or else every level, finest first, without the absent images, which are in rising
    /// order.
    std::vector<Region> parts(const std::optional<Region>& region = {},
                              std::span<const size_t> absentImages = {}) const;
    /// How many texels to work on at once, so that temporaries have room and no call takes long.
    size_t texelsAtOnce() const;
    /// Calls use(slab) for pieces of the parts in memory order, and advances the progress.
    Result<void> forEachSlab(std::span<const Region> parts,
                             const std::function<Result<void>(const Region&)>& use) const;

    /// Plain, with channels(), and as they are compared.
    Result<PixelWork::OwnedRegion> texels(size_t side, const Region& slab) const;
    Result<texel::Double4> values(size_t side, const Region& one) const;
    /// Of the other side against `reference`.
    Result<texel::ErrorSums> errors(const Region& slab, size_t reference = 1, bool isRelative = false) const;
    /// It sets the kernel's `byCodes`.
    Result<void> subtract(texel::Difference kernel, const Region& slab, const ArrayRegion& target) const;

private:
    std::array<const Texture*, 2> m_textures;
    PixelWork* m_work;
    bool m_bySamples;
    PairRules m_rules;
};

/// The least and the greatest finite value in the leading channels of one side.
std::pair<double, double> extremesOf(const texel::ErrorSums& sums, int channels, bool ofReference);

} // namespace tb
