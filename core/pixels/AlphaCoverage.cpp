#include "pixels/AlphaCoverage.h"

#include "pixels/ArrayPart.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace tb {
namespace {

/// The texels that pass an alpha test: those above `alpha`, and this share of those that equal it.
struct Cut {
    float alpha;
    double shareOfTies;
};

/// The cut that lets `share` of the texels pass. Ties are split only where leaving them whole would miss it by much,
/// because that frays a straight edge.
Cut findCut(std::vector<float> alphas, double share)
{
    const double wanted = share * static_cast<double>(alphas.size());
    const auto at = alphas.begin() + std::min(static_cast<std::ptrdiff_t>(wanted), std::ssize(alphas) - 1);
    std::ranges::nth_element(alphas, at, std::greater{});
    const float alpha = *at;
    const auto above = static_cast<double>(std::ranges::count_if(alphas, [&](float each) { return each > alpha; }));
    const auto ties = static_cast<double>(std::ranges::count(alphas, alpha));
    const double exact = (wanted - above) / ties;
    const double allowed = 0.02 * std::min(share, 1 - share) * static_cast<double>(alphas.size());
    return {alpha, std::abs(exact - std::round(exact)) * ties <= allowed ? std::round(exact) : exact};
}

class CoverageKeeper {
public:
    CoverageKeeper(Format format, const Tags& tags, float threshold)
        : m_channel(format.channels() - 1),
          m_opaque(static_cast<float>(texel::fullScaleCode(format.encoding(), m_channel))),
          m_threshold(threshold * m_opaque), m_isPremultiplied(tags.isPremultiplied()),
          m_curve(tags.alpha == Alpha::Premultiplied ? lightOf(format, tags) : texel::Light{})
    {
        // A block encoder moves alpha by about this much, and must not carry it across the threshold.
        constexpr float kMargin = 0.08F;
        m_highestFailing = std::max(threshold - kMargin, threshold / 2) * m_opaque;
        m_lowestPassing = std::min(threshold + kMargin, (threshold + 1) / 2) * m_opaque;
        if (!texel::isFloat(format.encoding())) {
            m_highestFailing = std::floor(m_highestFailing);
            m_lowestPassing = std::ceil(m_lowestPassing);
        }
    }

    double shareOf(std::span<const texel::Float4> codes) const
    {
        const auto passes = [&](const texel::Float4& each) { return each[m_channel] > m_threshold; };
        return static_cast<double>(std::ranges::count_if(codes, passes)) / static_cast<double>(codes.size());
    }

    void bend(std::span<texel::Float4> codes, double share) const
    {
        if (std::abs(shareOf(codes) - share) * static_cast<double>(codes.size()) <= 0.5) {
            for (texel::Float4& each : codes) {
                const float alpha = each[m_channel];
                setAlpha(each,
                         alpha > m_threshold ? std::max(alpha, m_lowestPassing) : std::min(alpha, m_highestFailing));
            }
            return;
        }
        std::vector<float> alphas(codes.size());
        std::ranges::transform(codes, alphas.begin(), std::bind_front(&CoverageKeeper::alphaOf, this));
        const Cut cut = findCut(std::move(alphas), share);
        // Ties pass at even steps through the texels, which spreads them.
        double owed = 0.5;
        for (texel::Float4& each : codes) {
            const float alpha = alphaOf(each);
            owed += alpha == cut.alpha ? cut.shareOfTies : 0;
            const bool passes = alpha > cut.alpha || owed >= 1;
            owed -= std::floor(owed);
            setAlpha(each, passes ? std::lerp(m_opaque, m_lowestPassing, shareOfWay(m_opaque, alpha, cut.alpha))
                                  : m_highestFailing * shareOfWay(0, alpha, cut.alpha));
        }
    }

private:
    static float shareOfWay(float start, float at, float end) { return at != start ? (at - start) / (end - start) : 0; }

    float alphaOf(const texel::Float4& codes) const { return texel::clampTo(codes[m_channel], 0.F, m_opaque); }

    void setAlpha(texel::Float4& codes, float alpha) const
    {
        if (m_isPremultiplied && codes[m_channel] > 0 && alpha != codes[m_channel])
            codes = m_curve.toCodes(m_curve.fromCodes(codes) * (alpha / codes[m_channel]));
        codes[m_channel] = alpha;
    }

    int m_channel;
    float m_opaque; ///< This and the thresholds are codes.
    float m_threshold;
    float m_highestFailing;
    float m_lowestPassing;
    bool m_isPremultiplied;
    texel::Light m_curve;
};

} // namespace

Result<void> checkHasCoverage(Format format, const Tags& tags)
{
    const Format plain = format.decoded();
    if (plain.channels() == 2 && !tags.grayAlpha)
        return fail(ErrorKind::BadArgument, "Coverage is that of alpha, and neither channel of this array is alpha.");
    if (tags.content == Content::Labels)
        return fail(ErrorKind::BadArgument, "Labels are never blended, so they have no coverage to keep.");
    return checkFitsFloats(plain);
}

Result<void> keepCoverage(Array& array, const Tags& tags, float threshold, PixelWork& work)
{
    const Descriptor& descriptor = array.descriptor();
    const CoverageKeeper keeper(array.format(), tags, threshold);
    for (size_t group = 0; group < groupCount(descriptor); ++group) {
        const auto imagesIn = [&](size_t level) {
            return ArrayRegion{&array, imagesOfGroup(descriptor, level, group)};
        };
        const HostTexels finest = TB_TRY(work.readFloats(imagesIn(0), tags));
        const double share = keeper.shareOf(finest.values());
        for (size_t level = 1; level < descriptor.levelCount(); ++level) {
            const HostTexels texels = TB_TRY(work.readFloats(imagesIn(level), tags));
            keeper.bend(texels.values(), share);
            TB_TRY(work.writeFloats(texels, imagesIn(level)));
        }
    }
    return {};
}

} // namespace tb
